import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { cliOutput, runCli } from "../../tests/support/cli.ts";
import { tempFolder, writeFolder } from "../../tests/support/folders.ts";
import { dockerEnv, privateRedis, runnerImage, s3Env } from "../../tests/support/services.ts";
import { packageRoot } from "../package-root.ts";

describe("init", () => {
  test("with no key, writes a suite that calibrates and runs", async () => {
    const cwd = tempFolder();
    await cliOutput(["init"], { cwd });
    await cliOutput(["check", ".", "--sandbox", "process"], { cwd });
    await cliOutput(["run", ".", "--sandbox", "process", "--id", "a", "--reps", "1"], { cwd });
    const { scores } = JSON.parse(await cliOutput(["report", "a", "--format", "json"], { cwd }));
    expect(scores).toMatchObject([
      { arm: "bare", score: 0 },
      { arm: "guided", score: 1 },
    ]);
    await cliOutput(["results", "a", "--out", "rows.csv"], { cwd, env: { SWEEPYARD_STORE: "" } });
    expect(readFileSync(join(cwd, "rows.csv"), "utf8")).toMatch(/^case,family,/);
  });

  test.each([
    ["ANTHROPIC_API_KEY", "claude-code"],
    ["OPENAI_API_KEY", "codex"],
  ])("with %s, writes a suite for %s that plans under its cap", async (name, host) => {
    const cwd = tempFolder();
    await cliOutput(["init", "my suite"], { cwd, env: { [name]: "made-up" } });
    const { models } = parse(readFileSync(join(cwd, "my suite/sweep.yaml"), "utf8"));
    expect(Object.values(models)).toMatchObject([{ host }]);
    expect(JSON.parse(await cliOutput(["plan", "my suite", "--json"], { cwd })).cells).toBe(12);

    const run = ["run", "my suite", "--rehearse", "--sandbox", "process"];
    expect(await runCli(run, { cwd })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(`Use Docker for ${host}`),
    });
    expect(readdirSync(cwd)).toEqual(["my suite"]);
  });

  test("each file names a schema that accepts it, and refuses a misspelt key", async () => {
    const cwd = tempFolder();
    await cliOutput(["init"], { cwd });
    for (const path of ["sweep.yaml", "cases/fix-slug/case.yaml", "cases/explain-slug/case.yaml"]) {
      const text = readFileSync(join(cwd, path), "utf8");
      const schemaPath = join(cwd, path, "..", /\$schema=(\S+)/.exec(text)[1]);
      const schema = z.fromJSONSchema(JSON.parse(readFileSync(schemaPath, "utf8")));
      expect(schema.safeParse(parse(text)).error).toBeUndefined();
      expect(schema.safeParse({ ...parse(text), repz: 3 }).success).toBe(false);
    }
  });

  test("writes nothing where one of its files exists", async () => {
    const cwd = writeFolder({ "sweep.yaml": "mine" });
    const { exitCode, stderr } = await runCli(["init"], { cwd });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("sweep.yaml exists")]);
    expect(readdirSync(cwd)).toEqual(["sweep.yaml"]);
  });
});

test("the demo's checks calibrate", async () => {
  const demo = join(packageRoot, "cases/demo");
  expect((await runCli(["check", demo, "--sandbox", "process"])).exitCode).toBe(0);
});

describe("doctor", () => {
  async function doctor(env) {
    const { stdout, stderr, exitCode } = await runCli(["doctor", "--json"], { env });
    const findings = JSON.parse(stdout).map(({ part, state, detail }) => [
      part,
      `${state}: ${detail}`,
    ]);
    return { ...Object.fromEntries(findings), exitCode, output: stdout + stderr };
  }

  test("passes a sound set-up without showing a secret, and faults a Redis that evicts", async () => {
    await runnerImage();
    const server = await privateRedis();
    const env = { ...dockerEnv(), ...s3Env(), ...server.env, OPENAI_API_KEY: "made-up-planted" };
    const sound = await doctor(env);
    expect(sound.exitCode).toBe(0);
    expect(sound.output.match(/"state":"ok"/g)).toHaveLength(5);
    expect(sound.output).not.toContain("made-up");

    const redis = new Redis(server.env.SWEEPYARD_REDIS_URL);
    await redis.config("SET", "appendonly", "no");
    expect((await doctor(env)).redis).toMatch(/^note: .*appendonly/);
    await redis.config("SET", "maxmemory-policy", "allkeys-lru");
    expect(
      await doctor({ ...env, SWEEPYARD_IMAGE: "absent", AWS_SECRET_ACCESS_KEY: "wrong" }),
    ).toMatchObject({
      exitCode: 1,
      image: expect.stringMatching(/^fault: .*SWEEPYARD_IMAGE/),
      redis: expect.stringMatching(/^fault: .*noeviction/),
      store: expect.stringMatching(/^fault: .*AWS_/),
    });
    redis.disconnect();
    await server.stop();
  });

  test("says how to fix each part that is missing", async () => {
    const found = await doctor({
      DOCKER_HOST: "unix:///absent.sock",
      SWEEPYARD_REDIS_URL: "redis://:planted@127.0.0.1:1",
      SWEEPYARD_STORE: join(writeFolder({ file: "" }), "file/store"),
    });
    expect(found).toMatchObject({
      exitCode: 1,
      engine: expect.stringMatching(/^fault: .*DOCKER_HOST/),
      redis: expect.stringMatching(/^fault: .*Start it/),
      store: expect.stringMatching(/^fault: .*is a file/),
      anthropic: expect.stringMatching(/^note: .*ANTHROPIC_API_KEY/),
    });
    expect(found.output).not.toContain("planted");
  });
});
