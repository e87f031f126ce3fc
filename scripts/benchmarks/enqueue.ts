import { join } from "node:path";
import { packageRoot } from "../../orchestrator/package-root.ts";
import { privateRedis, s3Env } from "../../tests/support/services.ts";
import { exec } from "../../tests/support/stack.ts";
import { stepSuite } from "../../tests/support/sweeps.ts";
import { type Benchmark, elapsedMs } from "./benchmark.ts";
import { measureCli } from "./peak-memory.ts";

const arms = 20;

export const enqueue: Benchmark = {
  defaultSize: 144_000,
  sizeOf: "cells, planned, stored in S3 and put on Redis",
  async run(size) {
    const reps = Math.ceil(size / arms);
    const named = Array.from({ length: arms }, (_, arm) => [`arm-${arm}`, { request: `${arm}` }]);
    const suite = stepSuite(reps, "true", { arms: Object.fromEntries(named) });
    const redis = await privateRedis();
    try {
      const bare = [
        join(packageRoot, "scripts/benchmarks/bulk-add.mjs"),
        redis.env.SWEEPYARD_REDIS_URL ?? "",
        `${reps * arms}`,
      ];
      const bareMs = await elapsedMs(() => exec(process.execPath, bare, { env: {} }));
      const env = { ...s3Env(), ...redis.env };
      const { ms: ownMs, peakMb } = await measureCli(["run", suite, "--detach"], env);
      return [
        { name: "a bare BullMQ bulk add", value: bareMs, unit: "ms" },
        { name: "sweepyard run --detach", value: ownMs, unit: "ms" },
        { name: "run / bulk add", value: ownMs / bareMs, unit: "x", atMost: 2 },
        { name: "peak memory", value: peakMb, unit: "MB", atMost: 500 },
      ];
    } finally {
      await redis.stop();
    }
  },
};
