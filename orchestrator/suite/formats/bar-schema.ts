import { z } from "zod";

/** What one arm must achieve for the suite to pass. */
export const barSchema = z.object({
  arms: z.array(z.string()),
  /** A case's weighted score, or the share of its sessions that pass every scored check. */
  measure: z.enum(["score", "sessions"]),
  cases: z.record(z.string(), z.object({ threshold: z.number(), required: z.boolean() })),
  /** The cases that must be measured, and those that must reach their threshold. */
  total: z.number().int().nonnegative().optional(),
  minPass: z.number().int().nonnegative().optional(),
});
export type Bar = z.infer<typeof barSchema>;
