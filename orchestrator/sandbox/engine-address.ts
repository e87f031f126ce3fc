import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ServiceError } from "../errors.ts";
import { sha256 } from "../store/hash.ts";

/**
 * The socket of the docker command's current context, which dockerode knows nothing of. Rootless
 * Docker, Docker Desktop and Colima each set one. None if DOCKER_HOST or the default socket holds.
 */
export function contextSocket(env: NodeJS.ProcessEnv): string | undefined {
  if (env.DOCKER_HOST) return undefined;
  const read = (path: string) => {
    const file = join(env.DOCKER_CONFIG || join(homedir(), ".docker"), path);
    return JSON.parse((existsSync(file) && readFileSync(file, "utf8").trim()) || "{}");
  };
  const name: string = env.DOCKER_CONTEXT || read("config.json").currentContext || "default";
  if (name === "default") return undefined;
  const address = read(`contexts/meta/${sha256(name)}/meta.json`).Endpoints?.docker?.Host;
  const socket = /^(?:unix|npipe):\/\/(.+)/.exec(address ?? "")?.[1];
  if (socket) return socket;
  throw new ServiceError(`Docker's context ${name} names no local socket. Set DOCKER_HOST.`);
}
