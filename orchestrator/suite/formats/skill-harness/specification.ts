import * as z from "zod";
import { argumentsSchema } from "../../../../graders/imported/trace-gate.ts";
import { rangeShape } from "../../../../graders/range.ts";
import { countField, textField } from "../../native/fields.ts";

const unsupported = (what: string) => z.never(`${what} not supported.`).optional();
const lines = z.array(textField).min(1);
const needles = z.array(z.string().min(1)).default([]);
const count = z.strictObject(rangeShape).default({});
const call = z.strictObject({ tool: textField, args: argumentsSchema.default({}) });

const traceSchema = z.strictObject({
  require_calls: z.array(call.extend({ count })).default([]),
  forbid_calls: z
    .array(z.preprocess((given) => (typeof given === "string" ? { tool: given } : given), call))
    .default([]),
  require_subagents: z
    .array(
      z.strictObject({
        tool: textField,
        agent: textField,
        count,
        task_contains: needles,
        task_excludes: needles,
      }),
    )
    .default([]),
  unchanged_paths: needles,
});

export const headingSchema = z.object({ id: textField, critical: z.boolean().default(false) });

export const scenarioSchema = z.strictObject({
  ...headingSchema.shape,
  title: textField,
  mode: z.enum(["inline", "seeded"]).default("inline"),
  turns: lines,
  checklist: lines,
  fixture: textField.optional(),
  reps: countField.optional(),
  pass_threshold: z.number().min(0).max(1).optional(),
  covers: z.array(z.string()).optional(),
  system_prompt_file: unsupported("Replacing the host's system prompt is"),
  env: z
    .strictObject({
      workspace: z
        .string()
        .regex(/^(none|empty-git|fixture:.*\S.*)$/, "Expected none, empty-git or fixture:PATH")
        .optional(),
      remote: z.boolean().default(false),
      extensions: unsupported("pi extensions are"),
      event_sources: unsupported("Event sources are"),
    })
    .prefault({}),
  assert: z
    .strictObject({
      vitest: z.boolean().default(false),
      post_test: textField.optional(),
      diff_contains: needles,
      diff_excludes: needles,
      trace: traceSchema.prefault({}),
      trajectory: unsupported("Trajectory gates are"),
    })
    .prefault({}),
});
export type Scenario = z.infer<typeof scenarioSchema>;

export const specificationSchema = z.strictObject({
  schema: z.literal(1).optional(),
  skill: textField,
  judge_persona: textField,
  ship_bar: z
    .strictObject({
      total: countField,
      min_pass: countField,
      no_critical_fail: z.boolean().default(true),
    })
    .refine(({ total, min_pass }) => min_pass <= total, "min_pass is above total"),
  critical: z.array(z.string()).default([]),
  scenarios: z.array(z.unknown()).min(1),
});
