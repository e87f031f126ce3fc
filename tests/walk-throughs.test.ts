import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transform } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { packageRoot } from "../orchestrator/package-root.ts";
import { cliOutput } from "./support/cli.ts";
import { examplesOf } from "./support/examples.ts";
import { tempFolder } from "./support/folders.ts";
import { dockerEnv, privateRedis, runnerImage, s3Env } from "./support/services.ts";
import { exec } from "./support/stack.ts";
import { walkThrough } from "./support/walk-through.ts";

const slow = { timeout: 600_000 };

beforeAll(runnerImage, slow.timeout);

/** A folder with the `my-suite` that `init` writes when there is no key, with one rep and a pool. */
async function folderWithScriptedSuite() {
  const cwd = tempFolder();
  await cliOutput(["init", "my-suite"], { cwd });
  const sweep = join(cwd, "my-suite/sweep.yaml");
  const budget = { pool: { name: "nights", usd: 500 } };
  writeFileSync(sweep, stringify({ ...parse(readFileSync(sweep, "utf8")), reps: 1, budget }));
  return cwd;
}

test("getting started", slow, async () => {
  const env = { ...dockerEnv(), ANTHROPIC_BASE_URL: "http://127.0.0.1:1" };
  const walk = walkThrough(["docs/getting-started.md"], { cwd: tempFolder(), env });
  const rehearsed = await walk.runUntil("sweepyard list");
  expect(rehearsed).toContain("my-suite: 12 cells");
  expect(rehearsed).toContain("Budget: $10");
  expect(rehearsed).toMatch(/claude-code.*Runs: 4 of 4 sessions/s);
  expect(await walk.runUntil("sweepyard view")).toMatch(/finished +4\/4.*guided +100\.0%/s);
  expect((await fetch(await walk.view())).status).toBe(200);
});

test("a fleet, its nightly sweeps, their results and the viewer", slow, async () => {
  const [cwd, redis] = await Promise.all([folderWithScriptedSuite(), privateRedis()]);
  const env = { ...dockerEnv(), ...s3Env(), ...redis.env, WEBHOOK_URL: "http://127.0.0.1:1" };
  const walk = walkThrough(["docs/fleet.md", "docs/results.md", "docs/viewer.md"], { cwd, env });
  await walk.serve(/worker ready/);
  expect(await walk.runUntil("schedule add")).toContain("april: finished\n4/4 done");
  expect(await walk.runUntil("nightly@latest")).toMatch(
    /^nightly: my-suite .* \$40 a run, from the pool/,
  );

  // These stand for two ticks. They are dated after any real one, in case the test runs at 02:00.
  for (const id of ["nightly-29990101T010000Z", "nightly-29990102T010000Z"]) {
    await cliOutput(["run", "my-suite", "--id", id, "--reuse", "april"], { cwd, env });
  }
  const read = await walk.runUntil("sweepyard view");
  expect(read).toContain("nightly-29990102T010000Z: finished");
  expect(read).toContain("Pool nights, today: $0.00 of $500.00");
  expect(read.match(/The gate passes/g)).toHaveLength(2);
  expect(read).toMatch(/Trend of my-suite.*Review slug/s);
  expect(readFileSync(join(cwd, "results.parquet"), "latin1")).toMatch(/^PAR1/);
  expect(readFileSync(join(cwd, "report.html"), "utf8")).toMatch(/^<!doctype html>/i);
  expect((await fetch(await walk.view())).status).toBe(200);
});

test("the library's example", slow, async () => {
  const cwd = await folderWithScriptedSuite();
  const { text } = examplesOf("docs/architecture.md").find(({ language }) => language === "ts");
  writeFileSync(join(cwd, "example.mjs"), (await transform(text, { loader: "ts" })).code);
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(packageRoot, join(cwd, "node_modules/sweepyard"));
  const env = { ...dockerEnv(), PATH: process.env.PATH, HOME: cwd };
  const { stdout } = await exec(process.execPath, ["example.mjs"], { cwd, env });
  expect(stdout).toMatch(/^finished With dry, .*guided/);
});
