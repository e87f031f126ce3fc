import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import pMap from "p-map";
import type { Receipt } from "../../orchestrator/sweep/receipt.ts";
import type { RunningCli } from "../../tests/support/cli.ts";
import { tempFolder } from "../../tests/support/folders.ts";
import { largeRepositorySuite } from "../../tests/support/large-repository.ts";
import { type S3Relay, s3Relay } from "../../tests/support/s3-relay.ts";
import { dockerEnv, privateRedis, privateS3, runnerImage } from "../../tests/support/services.ts";
import { type Env, exec } from "../../tests/support/stack.ts";
import { receiptsOf, resultsOf, startWorker } from "../../tests/support/sweeps.ts";
import { type Benchmark, elapsedMs, type Figure, median } from "./benchmark.ts";
import { measureCli, peakMbOf } from "./peak-memory.ts";

const megabyte = 1024 ** 2;
const sweeps = ["first", "second"];
const inContainer = { name: "tracked", type: "command", run: "git diff --stat | grep '1 file'" };

/** No object is ever overwritten or removed, so the store holds what was put. */
function storedBytes(relays: S3Relay[]): number {
  const puts = relays
    .flatMap(({ transfers }) => transfers)
    .filter(({ method }) => method === "PUT");
  return puts.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** The least that a session can cost: a container that unpacks the same tree. Two run at once. */
async function unpackingMs(tree: string): Promise<number> {
  const script = 'docker run --rm -i --network=none "$1" tar xz -C /tmp < "$0"';
  const args = ["-c", script, tree, await runnerImage()];
  const env = { PATH: process.env.PATH, ...dockerEnv() };
  const unpack = () => elapsedMs(() => exec("sh", args, { env }));
  return median(await pMap(Array(4), unpack, { concurrency: 2 }));
}

async function* sweepTwice(suite: string, env: Env, relays: S3Relay[]): AsyncIterable<Figure> {
  for (const id of sweeps) {
    const before = storedBytes(relays);
    const { ms, peakMb } = await measureCli(["run", suite, "--id", id], env);
    yield { name: `the ${id} sweep: run`, value: ms / 1000, unit: "s" };
    yield { name: `the ${id} sweep: the launcher's peak`, value: peakMb, unit: "MB" };
    const value = (storedBytes(relays) - before) / megabyte;
    const atMost = before > 0 ? 1 : undefined;
    yield { name: `the ${id} sweep: added to the store`, value, unit: "MB", atMost };
  }
}

async function* inspect(env: Env): AsyncIterable<Figure> {
  const folder = tempFolder();
  const pull = await measureCli(["pull", "second", folder], env);
  yield { name: "pull", value: pull.ms / 1000, unit: "s" };
  yield { name: "pull: its peak", value: pull.peakMb, unit: "MB" };

  const pulled = { SWEEPYARD_STORE: folder };
  await measureCli(["verify", "second"], pulled);
  const rows: { verdict: string }[] = await resultsOf("second", pulled);
  const passed = rows.filter(({ verdict }) => verdict === "pass").length;
  yield { name: "checks passed", value: (100 * passed) / rows.length, unit: "%", atLeast: 100 };

  const receipts: Receipt[] = await receiptsOf("second", pulled);
  const largest = Math.max(...receipts.map(({ evidence }) => evidence?.bytes ?? Infinity));
  yield { name: "a session's evidence", value: largest / 1024, unit: "kB", atMost: 50 };

  const [tree = ""] = readdirSync(join(folder, "blobs"))
    .map((hash) => join(folder, "blobs", hash))
    .sort((a, b) => statSync(b).size - statSync(a).size);
  const sessionMs = median(receipts.map(({ durationMs }) => durationMs));
  const referenceMs = await unpackingMs(tree);
  yield { name: "a session", value: sessionMs / 1000, unit: "s" };
  yield { name: "a container that runs tar xz", value: referenceMs / 1000, unit: "s" };
  yield { name: "a session / tar xz", value: sessionMs / referenceMs, unit: "x" };
}

export const repository: Benchmark = {
  defaultSize: 20_000,
  sizeOf: "files of 10 kB in a git repository; two sweeps of 4 sessions on two workers",
  async *run(size) {
    await runnerImage();
    const suite = await largeRepositorySuite(size, [inContainer]);
    const [redis, s3] = await Promise.all([privateRedis(), privateS3()]);
    const env = { ...dockerEnv(), ...s3.env, ...redis.env };
    const [launcher, ...lines] = await Promise.all([s3Relay(env), s3Relay(env), s3Relay(env)]);
    const workers = new Map<RunningCli, S3Relay>();
    try {
      for (const line of lines) {
        workers.set(await startWorker(["--concurrency", "1"], { env: line.env }), line);
      }
      yield* sweepTwice(suite, launcher.env, [launcher, ...lines]);
      for (const [worker, { transfers }] of workers) {
        const downloads = transfers.filter(({ path }) => path.includes("/blobs/")).length;
        yield { name: "a worker's downloads of it", value: downloads, unit: "", atMost: 1 };
        yield { name: "its peak", value: peakMbOf(worker), unit: "MB" };
      }
      yield* inspect(env);
    } finally {
      await Promise.all([...workers.keys()].map((worker) => worker.stop()));
      for (const relay of [launcher, ...lines]) relay.close();
      await Promise.all([redis.stop(), s3.stop()]);
    }
  },
};
