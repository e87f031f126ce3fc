import * as z from "zod";
import { textField } from "../../native/fields.ts";

export const headingSchema = z.object({
  id: textField,
  kind: z.literal("trajectory").optional(),
  class: z.string().optional(),
  visibility: z.enum(["public", "holdout"]),
});

const common = z.strictObject({
  ...headingSchema.shape,
  prompt: textField,
  context: z.string().optional(),
  harness_constraints: z.string().optional(),
  scoring_notes: z.string().optional(),
});

export const stepSchema = common
  .extend({
    class: textField,
    ground_truth: textField,
    expected_boundary: z.enum(["unit", "integration", "end-to-end", "production"]),
    adversarial_intent: z.string().optional(),
  })
  .refine((task) => task.class !== "adversarial" || task.adversarial_intent, {
    path: ["adversarial_intent"],
    message: "An adversarial task needs it",
  });
export type StepTask = z.infer<typeof stepSchema>;

const piped = z.string().transform((text) => text.split("|").flatMap((item) => item.trim() || []));

export const trajectorySchema = common.extend({
  path: z.enum(["lightweight", "full", "refactor", "high-risk"]),
  phases: piped,
  gates: piped.refine(
    (gates) => gates.every((gate) => /:\s*(pass|conditional|blocked)$/.test(gate)),
    "Each gate ends in pass, conditional or blocked",
  ),
  terminal_state: z.enum(["merged", "closed", "blocked", "released"]),
  skipped_phases: piped.default([]),
  skipped_gates: piped.default([]),
  routing_selected: z.string().optional(),
  routing_skipped: z.string().optional(),
  final_head_sha: z.string().optional(),
});
export type Trajectory = z.infer<typeof trajectorySchema>;
