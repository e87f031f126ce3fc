import * as z from "zod";
import type { CheckType } from "../check-type.ts";
import { counted } from "../counted.ts";
import type { Evidence } from "../evidence.ts";
import { matching, patternSchema } from "../pattern.ts";
import { atLeastOne, checkRange, gradeCount, rangeShape } from "../range.ts";
import { type ToolCall, toolCalls, wasRefused } from "../tool-calls.ts";
import { toolOrderCheck } from "../tool-order.ts";
import type { Grade } from "../verdict.ts";

/** Claude Code has called its subagent tool by both names. */
const currentName = (tool: string) => (tool === "Task" ? "Agent" : tool);

/** Grades the calls that ran, and says so where counting refused ones would give another verdict. */
function gradeActs(grade: (refused: boolean) => Grade): Grade {
  const [acts, attempts] = [grade(false), grade(true)];
  if (acts.verdict === attempts.verdict) return acts;
  const note = `\`claude plugin eval\` counts refused calls, and would say ${attempts.verdict}.`;
  return { ...acts, reason: `${acts.reason} ${note}` };
}

const countOptions = z
  .strictObject({
    ...rangeShape,
    /** Without any, every call counts. */
    tools: z.array(z.string().min(1)).default([]),
    input: patternSchema.optional(),
    /** The one field of the input that the pattern is tried on. */
    field: z.string().optional(),
    scope: z.enum(["main", "subagents"]).optional(),
  })
  .superRefine(checkRange);
type CountOptions = z.infer<typeof countOptions>;

function callsOf({ events }: Evidence, { tools, input, field, scope }: CountOptions): ToolCall[] {
  const calls = toolCalls(events)
    .filter(({ tool }) => tools.length === 0 || tools.map(currentName).includes(currentName(tool)))
    .filter(({ parent }) => !scope || scope === (parent ? "subagents" : "main"));
  const textOf = (call: ToolCall): string => {
    const value = field ? (call.input[field] ?? "") : call.input;
    return typeof value === "string" ? value : JSON.stringify(value);
  };
  return input ? matching(input, calls, textOf) : calls;
}

export const callCountCheck: CheckType<CountOptions> = {
  type: "call-count",
  version: 1,
  options: countOptions,
  grade(evidence, options) {
    const attempts = callsOf(evidence, options);
    const subject =
      (options.tools.join(" or ") || "any tool") +
      (options.input ? ` with /${options.input}/` : "");
    const grade = (refused: boolean): Grade => {
      const calls = attempts.filter((call) => refused || !wasRefused(call));
      const refusals = attempts.filter(wasRefused).length;
      const note = refusals > 0 ? `, ${refused ? "with" : "without"} ${refusals} refused` : "";
      const count = {
        count: calls.length,
        found: `${counted(calls.length, "call")} of ${subject}${note}`,
        mayGrow: !evidence.complete,
        evidence: calls.map(({ seq }) => ({ event: seq })),
      };
      return gradeCount(count, atLeastOne(options));
    };
    // A guard asks that the agent never tries, whether or not something stops it.
    return options.max === 0 ? grade(true) : gradeActs(grade);
  },
};

const call = z.strictObject({
  tool: z.string().min(1).transform(currentName),
  input: patternSchema.optional(),
});
const orderOptions = z.strictObject({ before: call, after: call });

export const callOrderCheck: CheckType<z.infer<typeof orderOptions>> = {
  type: "call-order",
  version: 1,
  options: orderOptions,
  grade(evidence, { before, after }, tools) {
    return gradeActs((refused) => {
      const order = { before: { ...before, refused }, after: { ...after, refused } };
      return toolOrderCheck.grade(evidence, order, tools) as Grade;
    });
  },
};
