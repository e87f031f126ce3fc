import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { Redis } from "ioredis";
import { expect, test } from "vitest";
import { cliOutput, runCli } from "./support/cli.ts";
import { tempFolder } from "./support/folders.ts";
import { privateRedis } from "./support/services.ts";
import { receiptsOf, startWorker, statusOf, stepSuite } from "./support/sweeps.ts";

test("two workers make one sweep for a tick, never two at once, even after Redis is wiped", async () => {
  const posted = [];
  const hook = createServer(async (request, response) => {
    posted.push(await json(request));
    response.end();
  });
  await once(hook.listen(0, "127.0.0.1"), "listening");
  const webhook = `http://127.0.0.1:${hook.address().port}/made-up-secret`;
  const env = { ...(await privateRedis()).env, SWEEPYARD_STORE: tempFolder() };
  const inProcess = ["--sandbox", "process"];
  const timing = [
    "--cron",
    "* * * * * *",
    "--tz",
    "Asia/Tokyo",
    "--budget",
    "2",
    "--webhook",
    webhook,
  ];
  const add = ["schedule", "add", "nightly", stepSuite(1, "sleep 1.5"), ...timing, ...inProcess];
  expect(await runCli(add, { env })).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("No worker is there"),
  });
  expect(await cliOutput(["schedule", "list"], { env })).toMatch(
    /^nightly: .*Asia\/Tokyo, \$2 a run/,
  );
  const redis = new Redis(env.SWEEPYARD_REDIS_URL);
  await redis.flushall();
  redis.disconnect();

  const workers = await Promise.all(
    [1, 2].map(() => startWorker([...inProcess, "--lock-seconds", "8"], { env })),
  );
  await expect.poll(() => posted.length).toBeGreaterThan(1);
  await cliOutput(["schedule", "remove", "nightly"], { env });
  const logs = (await Promise.all(workers.map((worker) => worker.stop())))
    .map(({ stderr }) => stderr)
    .join("");
  hook.close();

  expect(posted[0]).toMatchObject({
    schedule: "nightly",
    phase: "finished",
    done: 2,
    budget: { usd: 2 },
    scores: expect.arrayContaining([expect.objectContaining({ arm: "guided", score: 1 })]),
  });
  expect(new Set(posted.map(({ id }) => id)).size).toBe(posted.length);
  expect(logs).toContain("tick skipped");
  expect(logs).not.toContain("made-up-secret");
  const [first, second] = await Promise.all(
    readdirSync(`${env.SWEEPYARD_STORE}/sweeps`)
      .slice(0, 2)
      .map((id) => receiptsOf(id, env)),
  );
  expect([first.length, second.length]).toEqual([2, 2]);
  const firstEnded = Math.max(
    ...first.map(({ startedAt, durationMs }) => Date.parse(startedAt) + durationMs),
  );
  for (const { startedAt } of second) expect(Date.parse(startedAt)).toBeGreaterThan(firstEnded);
  const newest = readdirSync(`${env.SWEEPYARD_STORE}/sweeps`).sort().at(-1);
  expect((await statusOf("nightly@latest", env)).id).toBe(newest);
  expect(await cliOutput(["schedule", "list", "--json"], { env })).toBe("[]\n");
});

test.each([
  [["--cron", "61 * * * *"], "61"],
  [["--cron", "0 2"], "five fields"],
  [["--cron", "0 2 * * *", "--tz", "Mars/Olympus"], "Mars/Olympus"],
])("%j is refused", async (flags, cause) => {
  const { exitCode, stderr } = await runCli(["schedule", "add", "n", stepSuite(1), ...flags]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(cause)]);
});
