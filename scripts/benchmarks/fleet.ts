import { type Receipt, receiptSchema } from "../../orchestrator/sweep/receipt.ts";
import { cliOutput, startCli } from "../../tests/support/cli.ts";
import { dockerEnv, privateRedis, s3Env } from "../../tests/support/services.ts";
import type { Env } from "../../tests/support/stack.ts";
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
  const flags = ["--concurrency", `${options.concurrency}`, "--health", "127.0.0.1:0"];
  const workers = Array.from({ length: options.workers }, () =>
    startCli(["worker", ...flags], { env }),
  );
  try {
    await Promise.all(workers.map((worker) => worker.until(/ready/i)));
    const wallMs = await elapsedMs(() =>
      cliOutput(["run", suite, "--id", "bench", "--no-score"], { env }),
    );
    const lines = (await cliOutput(["receipts", "bench"], { env })).trim().split("\n");
    const receipts = lines.map((line) => receiptSchema.parse(JSON.parse(line)));
    const broken = receipts.find(({ status }) => status !== "completed");
    if (broken) throw new Error(`A session ended as ${broken.status}: ${broken.reason}`);
    return { wallMs, receipts };
  } finally {
    await Promise.all(workers.map((worker) => worker.stop()));
    await redis.stop();
  }
}
