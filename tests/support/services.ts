import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cliOutput } from "./cli.ts";
import { tempFolder } from "./folders.ts";
import { type Env, stack } from "./stack.ts";

function fromStack(...names: string[]): Env {
  const missing = names.filter((name) => !process.env[name]);
  if (missing.length > 0) {
    throw new Error(`${missing} is not set. Run scripts/test, or eval "$(scripts/stack up)".`);
  }
  return Object.fromEntries(names.map((name) => [name, process.env[name] ?? ""]));
}

export const dockerEnv = (): Env => fromStack("DOCKER_HOST", "SWEEPYARD_BASE_IMAGE");

/** Workers on the shared Redis take any test's jobs, so a test with a fleet uses privateRedis. */
export const redisEnv = (): Env => fromStack("SWEEPYARD_REDIS_URL");

/** The shared S3 server, with an empty prefix as SWEEPYARD_STORE. */
export function s3Env(): Env {
  const env = fromStack(
    "AWS_ENDPOINT_URL",
    "AWS_REGION",
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
  );
  if (!env.AWS_ACCESS_KEY_ID?.includes("made-up")) {
    throw new Error('The AWS_* variables are not the stack\'s. Run eval "$(scripts/stack up)".');
  }
  return { ...env, SWEEPYARD_STORE: `s3://sweepyard/tests/${randomUUID()}` };
}

let image: Promise<string> | undefined;

/** The default runner image's name, once the shared engine has it. */
export function runnerImage(): Promise<string> {
  image ??= cliOutput(["image", "build"], { env: dockerEnv() }).then((name) => name.trim());
  return image;
}

export interface PrivateService {
  /** The variables that point the CLI at it. They hold across restarts. */
  env: Env;
  readonly pid: number;
  /** Keeps the data. */
  stop(signal?: "TERM" | "KILL"): Promise<void>;
  start(): Promise<void>;
}

async function privateService(
  name: string,
  firstStart = ["start", name],
  settings: Env = {},
): Promise<PrivateService> {
  const state = tempFolder();
  return {
    env: await stack(state, firstStart, settings),
    get pid() {
      return Number(readFileSync(join(state, `${name}.pid`), "utf8"));
    },
    stop: async (signal = "TERM") => void (await stack(state, ["stop", name, signal])),
    start: async () => void (await stack(state, ["start", name], settings)),
  };
}

export const privateRedis = (): Promise<PrivateService> => privateService("redis");

export const privateS3 = (): Promise<PrivateService> => privateService("s3");

/** Holds the runner image. With `ownNetwork`, its namespace is /proc/PID/ns/net. Needs root. */
export async function privateEngine({
  ownNetwork = false,
  images = [] as string[],
} = {}): Promise<PrivateService> {
  const settings: Env = ownNetwork ? { SWEEPYARD_OWN_NETWORK: "1" } : {};
  return privateService("engine", ["copy-images", await runnerImage(), ...images], settings);
}
