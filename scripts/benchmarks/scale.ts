import { tell } from "../../orchestrator/terminal.ts";
import type { RunningCli } from "../../tests/support/cli.ts";
import { tempFolder, writeFolder } from "../../tests/support/folders.ts";
import { dockerEnv, privateRedis, privateS3, runnerImage } from "../../tests/support/services.ts";
import type { Env } from "../../tests/support/stack.ts";
import { endedBy, resultsOf, startWorker } from "../../tests/support/sweeps.ts";
import { type Benchmark, type Figure, median, type Settings } from "./benchmark.ts";
import { measureCli, peakMbOf } from "./peak-memory.ts";

const id = "bench";
const rounds = 3;
const checksInCase = 4;
const workerPeak = "the worker's peak";

/** 24 cases, 5 arms and 4 models make 480 cells a rep. A smaller size has fewer of them. */
function shapeOf(size: number) {
  const models = Math.min(4, Math.ceil(size / 5));
  const cases = Math.min(24, Math.ceil(size / (5 * models)));
  return { cases, arms: 5, models, reps: Math.ceil(size / (5 * models * cases)) };
}
type Shape = ReturnType<typeof shapeOf>;

function named<Value>(count: number, entry: (place: number) => [string, Value]) {
  return Object.fromEntries(Array.from({ length: count }, (_, place) => entry(place)));
}

/** Each edition has other options in every check, so that `score` grades them all again. */
function suiteOf({ cases, arms, models, reps }: Shape, edition: number): string {
  const paths = ["src/**", `edition-${edition}`];
  const checks = [
    { name: "short", type: "words", max: 5 + edition },
    { name: "says", type: "regex", pattern: `Added|${edition}` },
    { name: "scope", type: "diff-scope", allow: paths },
    { name: "comments", type: "comments", paths },
  ];
  const script = (line: string, reply: string) => [
    { run: `echo '${line}' >> src/total.ts` },
    { say: reply },
  ];
  const scripts = {
    careful: { steps: script("export const tax = 1;", "Added the tax.") },
    careless: {
      fails: ["short", "comments"],
      steps: script("export const tax = 1; // The tax.", `Added ${"a very ".repeat(9)}small tax.`),
    },
  };
  return writeFolder({
    "sweep.yaml": {
      reps,
      arms: named(arms, (arm) => [
        `arm-${arm}`,
        { request: `Follow rule ${arm}.`, rehearsal: { careful: arm + 1, careless: 2 } },
      ]),
      models: named(models, (model) => [`model-${model}`, { host: "scripted" }]),
    },
    ...named(cases, (place) => [
      `cases/case-${place}/case.yaml`,
      { family: `family-${place % 8}`, turns: ["Add the tax."], checks, scripts },
    ]),
    ...named(cases, (place) => [
      `cases/case-${place}/repo/src/total.ts`,
      `export const total = ${place};\n`,
    ]),
  });
}

async function* run(shape: Shape, cells: number, worker: RunningCli, flags: string[], env: Env) {
  const progress = setInterval(() => {
    tell(`  ${endedBy(worker)} of ${cells} sessions; ${workerPeak} is ${peakMbOf(worker) | 0} MB`);
  }, 120_000);
  const running = measureCli(["run", suiteOf(shape, 0), "--id", id, ...flags], env);
  // With its only worker gone, the launcher would wait for ever.
  const lost = worker.done.then(({ stderr }) => {
    throw new Error(`The worker stopped.\n${stderr.slice(-5000)}`);
  });
  const { ms, peakMb } = await Promise.race([running, lost]).finally(() => clearInterval(progress));
  yield { name: "run", value: ms / 1000, unit: "s" };
  yield { name: workerPeak, value: peakMbOf(worker), unit: "MB" };
  yield { name: "the launcher's peak", value: peakMb, unit: "MB" };
}

async function* read(shape: Shape, cells: number, flags: string[], env: Env) {
  // `score` comes last, since each of its rounds adds to what the others read.
  const commands: Record<string, (round: number) => string[]> = {
    report: () => ["report", id],
    pull: () => ["pull", id, tempFolder()],
    status: () => ["status", id],
    resume: () => ["resume", id, ...flags],
    score: (round) => ["score", id, suiteOf(shape, round), ...flags],
  };
  for (const [name, argsFor] of Object.entries(commands)) {
    const times: number[] = [];
    for (let round = 1; round <= rounds; round++) {
      times.push((await measureCli(argsFor(round), env)).ms);
    }
    yield { name, value: median(times) / 1000, unit: "s" };
  }
  const rows: { verdict: string }[] = await resultsOf(id, env);
  const graded = rows.filter(({ verdict }) => verdict === "pass" || verdict === "fail").length;
  const share = (100 * graded) / (cells * checksInCase);
  yield { name: "checks graded", value: share, unit: "%", atLeast: 100 };
}

/** Each size has its own Redis, S3 server and worker. */
async function* measure(shape: Shape, cells: number, { sandbox }: Settings): AsyncIterable<Figure> {
  const [redis, s3] = await Promise.all([privateRedis(), privateS3()]);
  const env = { ...(sandbox === "docker" && dockerEnv()), ...s3.env, ...redis.env };
  const flags = ["--sandbox", sandbox];
  const worker = await startWorker(["--concurrency", "4", ...flags], { env });
  try {
    yield* run(shape, cells, worker, flags, env);
    await worker.stop();
    yield* read(shape, cells, flags, env);
  } finally {
    await worker.stop();
    await Promise.all([redis.stop(), s3.stop()]);
  }
}

const targets = new Map([
  ...["run", "score", "report", "pull"].map((name) => [name, 11] as const),
  [workerPeak, 1.5],
]);

export const scale: Benchmark = {
  defaultSize: 1440,
  sizeOf: "cells, and then ten times as many",
  async *run(size, settings) {
    if (settings.sandbox === "docker") await runnerImage();
    const small = new Map<string, number>();
    const base = shapeOf(size);
    for (const shape of [base, { ...base, reps: 10 * base.reps }]) {
      const cells = shape.cases * shape.arms * shape.models * shape.reps;
      for await (const figure of measure(shape, cells, settings)) {
        const { name, value, unit } = figure;
        yield { ...figure, name: `${cells} cells: ${name}` };
        const reference = small.get(name);
        if (reference === undefined) small.set(name, value);
        else if (unit !== "%") {
          const atMost = targets.get(name);
          yield { name: `${name}: large / small`, value: value / reference, unit: "x", atMost };
        }
      }
    }
  },
};
