import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { expect, onTestFailed, test } from "vitest";
import { cliOutput, startCli } from "./support/cli.ts";
import { tempFolder } from "./support/folders.ts";
import { privateEngine, privateRedis, privateS3 } from "./support/services.ts";
import {
  containersOf,
  endedBy,
  receiptsOf,
  resultsOf,
  startWorker,
  statusOf,
  stepSuite,
} from "./support/sweeps.ts";

const full = Boolean(process.env.SWEEPYARD_FULL_CHAOS);
const [cells, outageSeconds, lockSeconds] = full ? [1440, 60, 10] : [96, 3, 4];
const timeout = full ? 3_000_000 : 400_000;

test(`${cells} cells come through every kind of fault with the results of a calm run`, {
  timeout,
}, async () => {
  const [engine, redis, s3] = await Promise.all([privateEngine(), privateRedis(), privateS3()]);
  const env = { ...engine.env, ...redis.env, ...s3.env, SWEEPYARD_SPOOL: tempFolder() };
  const suite = stepSuite(cells / 2, "sleep 0.1");
  const everyone = [];
  onTestFailed(() => {
    const lines = everyone.flatMap(({ stderr }) => stderr.split("\n"));
    console.error(lines.filter((line) => !line.includes('"completed"')).join("\n"));
  });
  const hire = async () => {
    const worker = await startWorker(["-j", "2", "--lock-seconds", `${lockSeconds}`], { env });
    everyone.push(worker);
    return worker;
  };
  const ended = () => everyone.reduce((sum, worker) => sum + endedBy(worker), 0);
  const progress = () =>
    expect
      .poll(ended, { timeout: timeout / 6, interval: 50 })
      .toBeGreaterThan(ended() + cells / 16);

  const [killed, frozen] = await Promise.all([hire(), hire()]);
  const launcher = startCli(["run", suite, "--id", "chaos"], { env });
  await progress();
  await Promise.all([killed.stop("SIGKILL"), launcher.stop("SIGKILL")]);
  await progress();

  frozen.kill("SIGSTOP");
  await sleep(lockSeconds * 1_000);
  const steady = await hire();
  await progress();
  frozen.kill("SIGCONT");

  await redis.stop("KILL");
  await redis.start();
  await progress();

  const wiping = new Redis(env.SWEEPYARD_REDIS_URL);
  await wiping.flushall();
  wiping.disconnect();
  await progress();

  await s3.stop("KILL");
  await sleep(outageSeconds * 1_000);
  await s3.start();
  await progress();

  expect(ended()).toBeLessThan(cells);
  await engine.stop();
  await engine.start();
  await expect.poll(() => steady.stderr + frozen.stderr, { timeout }).toContain("sweep stopped");
  expect(await statusOf("chaos", env)).toMatchObject({ phase: "finished", done: cells });
  await expect.poll(() => containersOf("chaos", env), { interval: 500 }).toEqual([]);
  await Promise.all([steady.stop(), frozen.stop()]);

  const receipts = await receiptsOf("chaos", env);
  const stored = new Map(receipts.map(({ id, status }) => [id, status]));
  for (const [, id, status] of everyone.flatMap(({ stderr }) => [
    ...stderr.matchAll(/"id":"([^"]+)".*"status":"([^"]+)".*session ended/g),
  ])) {
    expect(stored.get(id)).toBe(status);
  }
  expect(new Set(stored.values())).toEqual(new Set(["completed", "infra"]));
  console.info(`${receipts.length} attempts for ${cells} cells`);

  const calm = { SWEEPYARD_STORE: tempFolder() };
  await cliOutput(["run", suite, "--id", "calm", "--sandbox", "process", "-j", "8"], { env: calm });
  const facts = ({ arm, rep, status, verdict, reason }) => ({ arm, rep, status, verdict, reason });
  const results = (await resultsOf("chaos", env)).map(facts);
  expect(results).toHaveLength(cells);
  expect(results).toEqual((await resultsOf("calm", calm)).map(facts));
});
