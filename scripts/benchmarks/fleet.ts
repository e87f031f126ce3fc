import type { Receipt } from "../../orchestrator/sweep/receipt.ts";
import { cliOutput, type RunningCli } from "../../tests/support/cli.ts";
import { dockerEnv, privateRedis, s3Env } from "../../tests/support/services.ts";
import type { Env } from "../../tests/support/stack.ts";
import { receiptsOf, startWorker } from "../../tests/support/sweeps.ts";
import { elapsedMs } from "./benchmark.ts";

export interface FleetOptions {
  workers: number;
  concurrency: number;
  env?: Env;
}

/** Runs a suite through Docker, Redis and S3. The time is that of the whole `run` command. */
export async function runOnFleet(
  suite: string,
  options: FleetOptions,
): Promise<{ wallMs: number; receipts: Receipt[] }> {
  const redis = await privateRedis();
  const env = { ...dockerEnv(), ...s3Env(), ...redis.env, ...options.env };
  const workers: RunningCli[] = [];
  try {
    while (workers.length < options.workers) {
      workers.push(await startWorker(["--concurrency", `${options.concurrency}`], { env }));
    }
    const wallMs = await elapsedMs(() =>
      cliOutput(["run", suite, "--id", "bench", "--no-score"], { env }),
    );
    const receipts: Receipt[] = await receiptsOf("bench", env);
    const broken = receipts.find(({ status }) => status !== "completed");
    if (broken) throw new Error(`A session ended as ${broken.status}: ${broken.reason}`);
    return { wallMs, receipts };
  } finally {
    await Promise.all(workers.map((worker) => worker.stop()));
    await redis.stop();
  }
}
