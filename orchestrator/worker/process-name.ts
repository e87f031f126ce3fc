import { randomBytes } from "node:crypto";
import { existsSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";

// Containers can share a host name, so a process id means something only within its namespace.
const namespaceLink = "/proc/self/ns/pid";
const namespace = existsSync(namespaceLink) ? readlinkSync(namespaceLink).replace(/\D/g, "") : "0";
const machine = `${hostname()}.${namespace}`;

/** Names this process in receipts, on the board and on its containers. */
export const processName = `${machine}:${process.pid}:${randomBytes(2).toString("hex")}`;

/** Undefined for a process on another machine. */
export function isAliveHere(name: string): boolean | undefined {
  const [itsMachine, pid] = name.split(":");
  if (itsMachine !== machine) return undefined;
  if (Number(pid) === process.pid) return name === processName;
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
