import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import { requireFinalState } from "./changes.ts";
import type { CheckType, CommandResult, GradingTools } from "./check-type.ts";
import { durationSchema } from "./duration.ts";
import type { Evidence } from "./evidence.ts";
import { globMatcher, globsSchema } from "./globs.ts";
import { type Grade, gradeSchema } from "./verdict.ts";

export const commandSchema = z.strictObject({
  run: z.string().min(1),
  files: z.string().min(1).optional(),
  at: z.string().min(1).default("."),
  revert: globsSchema.optional(),
  env: z.record(z.string(), z.coerce.string()).optional(),
  timeout: durationSchema.prefault("120s"),
});

export async function runOnFinalWorkspace(
  evidence: Evidence,
  { run, files, at, revert, env, timeout }: z.infer<typeof commandSchema>,
  tools: GradingTools,
): Promise<CommandResult> {
  requireFinalState(evidence);
  const { changes } = evidence.outcome;
  const reverted = revert ? changes.map(({ path }) => path).filter(globMatcher(revert)) : [];
  // Reading each original makes the check unknown if one was not kept.
  for (const path of reverted) await evidence.before(path);
  const overlays = files ? [{ path: at, option: "files" }] : [];
  return tools.run({ command: run, timeoutMs: timeout, overlays, revert: reverted, env });
}

const [headLength, tailLength] = [700, 700];

function outputOf({ stdout, stderr }: CommandResult): string {
  const output = stripVTControlCharacters(`${stdout}\n${stderr}`).trim();
  if (output.length <= headLength + tailLength) return output && `\n${output}`;
  return `\n${output.slice(0, headLength)}\n…\n${output.slice(-tailLength)}`;
}

export function describeRun(result: CommandResult): string {
  const cutShort = result.timedOut ? "ran out of time" : "crashed, or ran out of memory or disk";
  const end = result.exitCode === null ? cutShort : `exited with ${result.exitCode}`;
  return `The command ${end}.${outputOf(result)}`;
}

export function succeeded({ exitCode, timedOut }: CommandResult): boolean {
  return exitCode === 0 && !timedOut;
}

const printedGradeSchema = gradeSchema
  .pick({ verdict: true, evidence: true, dimensions: true })
  .extend({ reason: z.string().default("The command gave no reason.") });

function printedGrade(result: CommandResult): Grade {
  if (!succeeded(result)) return { verdict: "unknown", reason: describeRun(result) };
  try {
    return printedGradeSchema.parse(JSON.parse(result.stdout.trim().split("\n").at(-1) ?? ""));
  } catch {
    const reason = `The command's last line is not a verdict in JSON.${outputOf(result)}`;
    return { verdict: "unknown", reason };
  }
}

// Reading a verdict must be asked for: the agent's own code may be what prints the last line.
const options = commandSchema.extend({ result: z.enum(["exit", "json"]).default("exit") });

export const commandCheck: CheckType<z.infer<typeof options>> = {
  type: "command",
  version: 1,
  options,
  paths: ["files"],
  async grade(evidence, options, tools) {
    const result = await runOnFinalWorkspace(evidence, options, tools);
    if (options.result === "json") return printedGrade(result);
    return { verdict: succeeded(result) ? "pass" : "fail", reason: describeRun(result) };
  },
};
