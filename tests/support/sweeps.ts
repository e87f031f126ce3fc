import { randomUUID } from "node:crypto";
import { type CliOptions, cliOutput, type RunningCli, startCli } from "./cli.ts";
import { type Files, writeFolder } from "./folders.ts";
import { type Env, exec } from "./stack.ts";

/** Container labels carry it, and tests share an engine. */
export const newId = (name: string): string => `${name}-${randomUUID().slice(0, 8)}`;

/** Two arms of one case, whose sessions each run `step`. `guided` always passes, `bare` by chance. */
export function stepSuite(
  reps: number,
  step = "true",
  sweep: object = {},
  files: Files = {},
): string {
  const script = (reply: string): object[] => [{ run: step }, { say: reply }];
  return writeFolder({
    "sweep.yaml": {
      reps,
      arms: { bare: { rehearsal: { terse: 1, wordy: 1 } }, guided: { instructions: "guided.md" } },
      models: { dry: { host: "scripted" } },
      ...sweep,
    },
    "guided.md": "Answer in three words or fewer.",
    "cases/greet/repo/hello.txt": "hello\n",
    "cases/greet/case.yaml": {
      turns: ["Say hello."],
      checks: [{ name: "short", type: "words", max: 3 }],
      scripts: {
        terse: { steps: script("Hello.") },
        wordy: { fails: ["short"], steps: script("Hello to you, and welcome.") },
      },
    },
    ...files,
  });
}

async function jsonLinesOf(args: string[], env: Env) {
  const lines = (await cliOutput(args, { env })).split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

export const receiptsOf = (id: string, env: Env) => jsonLinesOf(["receipts", id], env);

export const resultsOf = (id: string, env: Env) =>
  jsonLinesOf(["results", id, "--format", "jsonl"], env);

export async function statusOf(id: string, env: Env) {
  return JSON.parse(await cliOutput(["status", id, "--json"], { env }));
}

export async function startWorker(args: string[], options: CliOptions): Promise<RunningCli> {
  const worker = startCli(["worker", ...args], options);
  await worker.until(/worker ready/);
  return worker;
}

/** How many sessions a process has logged as ended. */
export const endedBy = (cli: RunningCli): number => cli.stderr.split("session ended").length - 1;

export async function containersOf(id: string, env: Env): Promise<string[]> {
  const args = ["ps", "--all", "--quiet", "--filter", `label=sweepyard.sweep=${id}`];
  const { stdout } = await exec("docker", args, { env: { PATH: process.env.PATH, ...env } });
  return stdout.split("\n").filter(Boolean);
}
