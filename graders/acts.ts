import * as z from "zod";
import { toolKindSchema } from "../runner-image/protocol/events.ts";
import type { Evidence } from "./evidence.ts";
import { matching, patternSchema } from "./pattern.ts";
import { commandLine, programOf, programSchema } from "./test-runs.ts";
import { toolCalls, wasRefused } from "./tool-calls.ts";

/** Picks out tool calls, or the runs of a watched program. */
export const matcherSchema = z
  .strictObject({
    tool: z.string().min(1).optional(),
    kind: toolKindSchema.optional(),
    program: programSchema.optional(),
    input: patternSchema.optional(),
    refused: z.boolean().optional(),
  })
  .refine(
    ({ tool, kind, program }) => [tool, kind, program].filter(Boolean).length === 1,
    "Give exactly one of tool, kind and program",
  );
export type Matcher = z.infer<typeof matcherSchema>;

export function watchedBy(...matchers: Matcher[]): string[] {
  return matchers.flatMap(({ program }) => program ?? []);
}

export function describeMatcher({ tool, kind, program, input }: Matcher): string {
  return (tool ?? program ?? `a ${kind} tool`) + (input ? ` matching /${input}/` : "");
}

/** The events of the matching acts, in order. */
export function actsOf({ events }: Evidence, matcher: Matcher): number[] {
  const { tool, kind, program, input, refused } = matcher;
  const acts = program
    ? events
        .filter((event) => event.type === "program-run")
        .filter((run) => programOf(run) === program)
        .map((run) => ({ seq: run.seq, input: commandLine(run) }))
    : toolCalls(events)
        .filter(
          (call) => (call.tool === tool || call.kind === kind) && (refused || !wasRefused(call)),
        )
        .map((call) => ({ seq: call.seq, input: JSON.stringify(call.input) }));
  return (input ? matching(input, acts, (act) => act.input) : acts).map(({ seq }) => seq);
}
