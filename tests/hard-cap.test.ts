import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { runCli } from "./support/cli.ts";
import { tempFolder, writeFolder } from "./support/folders.ts";
import { latch, plantedKey, redisForTest } from "./support/gateway.ts";
import { mockPrice, mockProvider } from "./support/mock-provider.ts";
import { dockerEnv, privateRedis, runnerImage } from "./support/services.ts";
import { exec } from "./support/stack.ts";
import { containersOf, newId, receiptsOf, startWorker, statusOf } from "./support/sweeps.ts";

const seedCount = Number(process.env.SWEEPYARD_TEST_SEEDS ?? 1);
const seeds = Array.from({ length: seedCount }, (_, at) => at + 1);
const timeout = 400_000;

// One request's worst case is $1.005.
const maxOutputTokens = 100_000;
const cap = 50.5;

const docker = (...args) =>
  exec("docker", args, { env: { PATH: process.env.PATH, DOCKER_BUILDKIT: "0", ...dockerEnv() } });
const image = `sweepyard-test:${newId("light")}`;
const context = writeFolder({
  Dockerfile: `FROM ${await runnerImage()}\nRUN rm /opt/sweepyard/bin/claude\nCOPY claude /opt/sweepyard/bin/claude`,
  claude: readFileSync(new URL("support/light-host.sh", import.meta.url)),
});
await exec("chmod", ["755", `${context}/claude`]);
await docker("build", "--network", "none", "--tag", image, context);
afterAll(() => docker("rmi", "--force", image));

function randomFrom(seed) {
  const draws = fc.sample(fc.noBias(fc.nat(999)), { seed, numRuns: 2000 });
  return () => (draws.pop() ?? 0) / 1000;
}

/** Three workers with 32 slots between them, and a sweep that costs more than its cap. */
async function openFleet(mock, [bare, guided]) {
  const id = newId("cap");
  const redis = await privateRedis();
  const env = {
    ...redis.env,
    ...dockerEnv(),
    SWEEPYARD_STORE: tempFolder(),
    SWEEPYARD_IMAGE: image,
    ANTHROPIC_API_KEY: plantedKey,
  };
  const suite = writeFolder({
    "sweep.yaml": {
      reps: 40,
      arms: { bare: { instructions: "bare.md" }, guided: { instructions: "guided.md" } },
      models: { mock: { host: "claude-code", model: "mock", maxOutputTokens } },
      providers: { anthropic: { baseUrl: mock.baseUrl } },
      prices: { mock: mockPrice },
      budget: { usd: cap },
    },
    "bare.md": `Make ${bare} calls.`,
    "guided.md": `Make ${guided} careful calls.`,
    "cases/call/case.yaml": { turns: ["Go."], checks: [{ name: "short", type: "words", max: 3 }] },
  });
  const start = (slots) => startWorker(["-j", `${slots}`, "--lock-seconds", "8"], { env });
  const workers = await Promise.all([11, 11, 10].map(start));
  onTestFinished(async () => {
    await Promise.all(workers.map((worker) => worker.stop("SIGKILL")));
    const left = await containersOf(id, env);
    if (left.length > 0) await docker("rm", "--force", ...left);
    mock.close();
    await redis.stop();
  });
  const run = () => runCli(["run", suite, "--id", id, "--no-score"], { env });
  return { id, env, workers, start, run };
}

test.for(seeds)(
  "the bill stays under the cap with dropped streams and killed workers (seed %i)",
  { timeout },
  async (seed) => {
    const random = randomFrom(seed);
    const [allRunning, faulted] = [latch(), []];
    const killsAt = [5 + 15 * random(), 20 + 15 * random()];
    // The first calls are cheap, so that far more is admitted than the cap can pay for.
    const mock = await mockProvider(({ number }) => {
      if (number < 8) return {};
      if (mock.load.now >= 31) allRunning.open();
      if (mock.load.most >= 32 && mock.bill.usd > killsAt[0]) {
        killsAt.shift();
        faulted.push(killWorker());
      }
      const dropAt = random() < 0.15 ? ["opening", "content"][Math.floor(2 * random())] : undefined;
      const output = Math.round(maxOutputTokens * (dropAt ? 1 : 0.6 + 0.4 * random()));
      const pauseMs = 400 * random();
      const hold = allRunning.opened.then(() => sleep(pauseMs));
      return { usage: { output }, hold, dropAt: mock.load.most >= 32 ? dropAt : undefined };
    });
    const fleet = await openFleet(mock, [2, 2]);

    async function killWorker() {
      const [victim] = fleet.workers.splice(Math.floor(random() * fleet.workers.length), 1);
      await victim.stop("SIGKILL");
      if (random() < 0.5) await (await redisForTest(fleet.env.SWEEPYARD_REDIS_URL)).flushall();
      fleet.workers.push(await fleet.start(11));
    }

    const { exitCode, stderr } = await fleet.run();
    await Promise.all(faulted);
    console.log(`seed ${seed}: billed $${mock.bill.usd.toFixed(2)} of $${cap}`);
    expect(exitCode, stderr).toBe(3);
    expect([mock.load.most, faulted.length]).toEqual([32, 2]);
    expect(mock.bill.usd).toBeLessThanOrEqual(cap);
    const { spend } = await statusOf(fleet.id, fleet.env);
    expect(spend.usd + spend.reservedUsd).toBeGreaterThanOrEqual(mock.bill.usd - 1e-6);
  },
);

test("without faults, 90% of the cap is used and the arms are even", { timeout }, async () => {
  const random = randomFrom(1);
  const mock = await mockProvider(() => ({
    usage: { output: Math.round(maxOutputTokens * (0.6 + 0.4 * random())) },
    hold: 100 * random(),
  }));
  const fleet = await openFleet(mock, [1, 2]);
  const { exitCode, stderr } = await fleet.run();
  expect(exitCode, stderr).toBe(3);
  const receipts = await receiptsOf(fleet.id, fleet.env);
  const ran = (arm, status = "completed") =>
    receipts.filter((receipt) => receipt.arm === arm && receipt.status === status).length;
  console.log(
    `billed $${mock.bill.usd.toFixed(2)} of $${cap}; arms ${ran("bare")} and ${ran("guided")}`,
  );
  expect(mock.bill.usd).toBeLessThanOrEqual(cap);
  expect(mock.bill.usd).toBeGreaterThanOrEqual(0.9 * cap);
  expect(Math.abs(ran("bare") - ran("guided"))).toBeLessThanOrEqual(
    ran("bare", "not-run") + ran("guided", "not-run"),
  );
  expect(receipts.reduce((sum, { costUsd }) => sum + costUsd, 0)).toBeCloseTo(mock.bill.usd, 6);
});
