import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { expect, test } from "vitest";
import { tempFolder } from "./support/folders.ts";
import { privateEngine, privateRedis, runnerImage } from "./support/services.ts";
import { exec, stack } from "./support/stack.ts";

test("Redis comes back on its port, with its data, after a kill", async () => {
  const server = await privateRedis();
  const redis = new Redis(server.env.SWEEPYARD_REDIS_URL).on("error", () => {});
  await redis.set("kept", "yes");
  await server.stop("KILL");
  await server.start();
  expect(await redis.get("kept")).toBe("yes");
  redis.disconnect();
  await server.stop();
});

test("a stale pid file never gets another process killed", async () => {
  const state = tempFolder();
  writeFileSync(join(state, "redis.pid"), `${process.pid}`);
  const env = await stack(state, ["start", "redis"]);
  const redis = new Redis(env.SWEEPYARD_REDIS_URL);
  expect(await redis.ping()).toBe("PONG");
  redis.disconnect();
  writeFileSync(join(state, "s3.pid"), `${process.pid}`);
  await stack(state, ["down"]);
});

test("a killed engine comes back, and its runner image has the versions that it names", async () => {
  const engine = await privateEngine();
  await engine.stop("KILL");
  await engine.start();
  const docker = async (...args) =>
    (await exec("docker", args, { env: { PATH: process.env.PATH, ...engine.env } })).stdout;
  const image = await runnerImage();

  const label = '{{index .Config.Labels "sweepyard.versions"}}';
  const versions = JSON.parse(await docker("inspect", "--format", label, image));
  const script = "for name in claude codex pi git gh jq node; do $name --version | head -1; done";
  const printed = await docker(
    "run",
    "--rm",
    "--network=none",
    "-uagent",
    image,
    "sh",
    "-c",
    script,
  );
  expect(printed.match(/\d+\.\d+\.\d+/g)).toEqual(Object.values(versions));
  await engine.stop();
});
