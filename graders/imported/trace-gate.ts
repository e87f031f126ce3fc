import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { CheckType } from "../check-type.ts";
import { counted } from "../counted.ts";
import { matches, patternSchema } from "../pattern.ts";
import { atLeastOne, checkRange, gradeCount, rangeShape } from "../range.ts";
import { type ToolCall, toolCalls, wasRefused } from "../tool-calls.ts";

const predicateSchema = z.strictObject({
  equals: z.unknown().optional(),
  contains: z.string().optional(),
  starts_with: z.string().optional(),
  ends_with: z.string().optional(),
  matches: patternSchema.optional(),
  exists: z.boolean().optional(),
  get any() {
    return predicateSchema.optional();
  },
});
type Predicate = z.infer<typeof predicateSchema>;

/** By argument. A bare value is short for `equals`. */
export const argumentsSchema = z.record(
  z.string(),
  z.preprocess(
    (value) => (typeof value === "object" && !Array.isArray(value) ? value : { equals: value }),
    predicateSchema,
  ),
);

function holds(predicate: Predicate, value: unknown): boolean {
  const { equals, contains = "", starts_with = "", ends_with = "", exists, any } = predicate;
  const text = typeof value === "string" ? value : (JSON.stringify(value ?? undefined) ?? "");
  return (
    (exists === undefined || exists === (value !== undefined && value !== null)) &&
    (equals === undefined || isDeepStrictEqual(equals, value)) &&
    text.includes(contains) &&
    text.startsWith(starts_with) &&
    text.endsWith(ends_with) &&
    (!predicate.matches || matches(predicate.matches, text)) &&
    (!any || (Array.isArray(value) && value.some((item) => holds(any, item))))
  );
}

const options = z
  .strictObject({
    ...rangeShape,
    tool: z.string().min(1),
    args: argumentsSchema.default({}),
    /** Counts handoffs to this subagent, in place of calls. */
    agent: z.string().optional(),
    /** Only the handoffs whose task has this text. */
    task: z.string().optional(),
  })
  .superRefine(checkRange);
type Options = z.infer<typeof options>;

/** The suites name pi's tools and arguments. These let them hold on the other hosts too. */
function isCallOf(call: ToolCall, tool: string): boolean {
  if (call.tool.toLowerCase() === tool.toLowerCase()) return true;
  if (call.tool === "file_change") return tool === "edit" || tool === "write";
  return tool === "bash" && call.kind === "shell";
}

function handoffs(input: Record<string, unknown>, { agent, task = "" }: Options): number {
  const many = input.tasks ?? input.chain;
  return (Array.isArray(many) ? many : [input]).filter((each) => {
    const { agent: to, name, subagent_type, task: text, prompt } = Object(each);
    return (to ?? subagent_type ?? name) === agent && String(text ?? prompt ?? "").includes(task);
  }).length;
}

/** One of skill-harness's `assert.trace` rules on calls. */
export const traceGateCheck: CheckType<Options> = {
  type: "trace-gate",
  version: 1,
  options,
  grade(evidence, options) {
    const { tool, args, agent, task, max } = options;
    const hits = toolCalls(evidence.events).flatMap((call) => {
      if (!isCallOf(call, tool) || (max !== 0 && wasRefused(call))) return [];
      const input: ToolCall["input"] = {
        command: call.command,
        path: call.paths?.[0],
        ...call.input,
      };
      if (!Object.entries(args).every(([key, rule]) => holds(rule, input[key]))) return [];
      return Array.from({ length: agent ? handoffs(input, options) : 1 }, () => call.seq);
    });
    const terms = Object.keys(args).length > 0 ? ` with ${JSON.stringify(args)}` : "";
    const found = agent
      ? `${counted(hits.length, "handoff")} to ${agent}${task ? ` with "${task}"` : ""}`
      : `${counted(hits.length, "call")} of ${tool}${terms}`;
    const pointers = hits.map((event) => ({ event }));
    const count = { count: hits.length, found, mayGrow: !evidence.complete, evidence: pointers };
    return gradeCount(count, atLeastOne(options));
  },
};
