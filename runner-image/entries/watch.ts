import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, statSync } from "node:fs";
import { connect } from "node:net";
import { constants as system } from "node:os";
import { basename, dirname, join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { Excerpt } from "../protocol/excerpt.ts";
import type { ShimMessage } from "../supervisor/watch.ts";

// Stands in for a watched program: runs the real one, and tells the supervisor how it ended.
const [socketPath = "", shimPath = "", ...args] = process.argv.slice(2);
const name = basename(shimPath);
const socket = connect(socketPath);

/** How long output is awaited after an exit, since a background process may keep the pipe open. */
const lingerMs = 500;

async function tell(message: ShimMessage): Promise<void> {
  socket.write(`${JSON.stringify(message)}\n`);
  await once(socket, "data");
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

async function run(program: string, output: Excerpt): Promise<number> {
  const { SWEEPYARD_NODE_OPTIONS, ...env } = process.env;
  const child = spawn(program, args, {
    stdio: ["inherit", "pipe", "pipe"],
    env: { ...env, NODE_OPTIONS: SWEEPYARD_NODE_OPTIONS || undefined },
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => child.kill(signal));
  }
  for (const stream of ["stdout", "stderr"] as const) {
    const decoder = new StringDecoder();
    child[stream].on("data", (chunk) => output.add(decoder.write(chunk)));
    child[stream].pipe(process[stream], { end: false });
    // The reader has gone, as `head` does, and the program should learn of it.
    process[stream].on("error", () => child[stream].destroy());
  }
  const closed = new Promise((resolve) => child.on("close", resolve));
  const [code, signal]: [number | null, NodeJS.Signals] = (await once(child, "exit")) as never;
  await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, lingerMs).unref())]);
  return code ?? 128 + system.signals[signal];
}

async function main(): Promise<void> {
  const program = (process.env.PATH ?? "")
    .split(":")
    .filter((folder) => folder !== dirname(shimPath))
    .map((folder) => join(folder, name))
    .find(isProgram);
  const output = new Excerpt();
  await tell({ argv: [name, ...args] });
  if (!program) {
    output.add(`${name}: command not found\n`);
    process.stderr.write(output.text);
  }
  process.exitCode = program ? await run(program, output) : 127;
  await tell({ exitCode: process.exitCode, ...output.fields });
  socket.destroy();
}

void main();
