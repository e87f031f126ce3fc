import * as z from "zod";

export const verdictSchema = z.enum(["pass", "fail", "unknown", "n/a"]);
export type Verdict = z.infer<typeof verdictSchema>;

/** Where a reader finds what a verdict rests on. */
const pointerSchema = z.union([
  z.object({ event: z.number() }),
  z.object({ path: z.string(), line: z.number().optional() }),
  z.object({ commit: z.string() }),
  z.object({ pullRequest: z.number() }),
  z.object({ member: z.string() }),
]);
export type Pointer = z.infer<typeof pointerSchema>;

export const gradeSchema = z.object({
  verdict: verdictSchema,
  reason: z.string(),
  evidence: z.array(pointerSchema).optional(),
  /** A judge's votes. */
  votes: z.array(z.object({ verdict: verdictSchema, reason: z.string() })).optional(),
  /** Anchored 0 to 3 scores, or a task's rewards. Reported apart, never summed. */
  dimensions: z.record(z.string(), z.number().nullable()).optional(),
  /** A script's declaration stood in for a judge. */
  scripted: z.boolean().optional(),
});
export type Grade = z.infer<typeof gradeSchema>;
