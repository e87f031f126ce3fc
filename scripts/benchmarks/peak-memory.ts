import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../orchestrator/package-root.ts";
import { runCli } from "../../tests/support/cli.ts";
import type { Env } from "../../tests/support/stack.ts";

const probe = join(packageRoot, "scripts/benchmarks/peak-memory.cjs");

/** The peak resident size in a text that holds Linux's /proc/PID/status. */
function peakMbIn(status: string): number {
  return Number(/VmHWM:\s+(\d+) kB/.exec(status)?.[1]) / 1024;
}

export function peakMbOf({ pid }: { pid: number }): number {
  return peakMbIn(readFileSync(`/proc/${pid}/status`, "utf8"));
}

export interface Measured {
  ms: number;
  peakMb: number;
  stdout: string;
}

/** Runs a command of the CLI, which must succeed. */
export async function measureCli(args: string[], env: Env): Promise<Measured> {
  const start = performance.now();
  const { stdout, stderr, exitCode } = await runCli(args, {
    env: { ...env, NODE_OPTIONS: `--require ${JSON.stringify(probe)}` },
  });
  const ms = performance.now() - start;
  if (exitCode !== 0) {
    throw new Error(`sweepyard ${args.join(" ")}: exit ${exitCode}\n${stderr.slice(-5000)}`);
  }
  return { ms, peakMb: peakMbIn(stderr), stdout };
}
