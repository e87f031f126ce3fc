import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { packageRoot } from "../../orchestrator/package-root.ts";
import { tempFolder } from "./folders.ts";

export interface CliOptions {
  /** Added to `bareEnv`. Nothing else is inherited, so no real key reaches a test. */
  env?: Record<string, string | undefined>;
  /** Default: a new empty folder. */
  cwd?: string;
  input?: string;
  /** A command to run the CLI under, such as ["nsenter", "--net=..."]. */
  under?: string[];
}

export interface CliResult {
  stdout: string;
  stderr: string;
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  pid: number;
}

export interface RunningCli {
  pid: number;
  /** The output so far. */
  readonly stdout: string;
  readonly stderr: string;
  done: Promise<CliResult>;
  /** Waits until standard error matches. Fails if the command ends first. */
  until(pattern: RegExp): Promise<void>;
  /** Sends a signal without waiting. */
  kill(signal: NodeJS.Signals): void;
  /** Sends a signal, and waits for the end. */
  stop(signal?: NodeJS.Signals): Promise<CliResult>;
}

export const cliPath = join(packageRoot, "dist/cli.cjs");

/** The S3 client asks the machine's metadata address for any region or key that it lacks. */
export const bareEnv = (home: string) => ({
  PATH: process.env.PATH,
  HOME: home,
  TMPDIR: home,
  AWS_EC2_METADATA_DISABLED: "true",
});

const children = new Set<ChildProcess>();

export function killLeftoverClis(): void {
  for (const child of children) child.kill("SIGKILL");
}

export function startCli(args: string[], options: CliOptions = {}): RunningCli {
  const home = tempFolder();
  const [program = "", ...rest] = [...(options.under ?? []), process.execPath, cliPath, ...args];
  const child = spawn(program, rest, {
    cwd: options.cwd ?? home,
    env: { ...bareEnv(home), ...options.env },
  });
  children.add(child);
  child.stdin.end(options.input);

  const output = { stdout: "", stderr: "", pid: child.pid ?? -1 };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const done = new Promise<CliResult>((resolve, reject) => {
    child.on("error", reject).on("close", (exitCode, signal) => {
      children.delete(child);
      resolve({ ...output, exitCode, signal });
    });
  });
  return Object.assign(output, {
    done,
    until: async (pattern: RegExp) => {
      while (!pattern.test(output.stderr)) {
        if (!children.has(child)) throw new Error(`Ended before ${pattern}:\n${output.stderr}`);
        await Promise.race([once(child.stderr, "data"), done]);
      }
    },
    kill: (signal: NodeJS.Signals) => void child.kill(signal),
    stop: (signal: NodeJS.Signals = "SIGTERM") => {
      child.kill(signal);
      return done;
    },
  });
}

export function runCli(args: string[], options: CliOptions = {}): Promise<CliResult> {
  return startCli(args, options).done;
}

/** Returns standard output, or throws with standard error when the exit code is not 0. */
export async function cliOutput(args: string[], options: CliOptions = {}): Promise<string> {
  const { stdout, stderr, exitCode } = await runCli(args, options);
  if (exitCode !== 0) throw new Error(`sweepyard ${args.join(" ")}: exit ${exitCode}\n${stderr}`);
  return stdout;
}
