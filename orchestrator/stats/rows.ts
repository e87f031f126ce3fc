import * as z from "zod";
import { verdictSchema } from "../../graders/verdict.ts";
import { axisSchema, caseSchema } from "../suite/suite.ts";
import { statusSchema } from "../sweep/receipt.ts";

/** One check of one session. Every statistic is a function of a list of these. */
export const rowSchema = z.object({
  case: z.string(),
  family: z.string(),
  split: caseSchema.shape.split,
  arm: z.string(),
  model: z.string(),
  rep: z.number().int().positive(),
  /** `missing` stands in for a planned session with no attempt that counts. */
  status: z.enum([...statusSchema.options, "missing"]),
  check: z.string(),
  axis: axisSchema,
  weight: z.number().positive(),
  verdict: verdictSchema,
  reason: z.string(),
  critical: z.boolean(),
  /** Which of the arm's frozen variants the session had, where the arm has several. */
  preparation: z.string().optional(),
  /** A script played the session. A sweep's plan says so, and a rows file's column. */
  scripted: z.boolean().optional(),
  /** The attempt's id. */
  session: z.string().optional(),
  dimensions: z.record(z.string(), z.number().nullable()).optional(),
});
export type Row = z.infer<typeof rowSchema>;

export function isGraded(status: Row["status"]): boolean {
  return status === "completed" || status === "curtailed";
}

export function isKnown(row: Row): boolean {
  return row.verdict === "pass" || row.verdict === "fail";
}

export function isScored(row: Row): boolean {
  return row.axis === "score";
}

/** The same rows, had every unknown verdict gone one way. */
export function assuming(rows: readonly Row[], verdict: "pass" | "fail"): Row[] {
  return rows.map((row) => (row.verdict === "unknown" ? { ...row, verdict } : row));
}

/** One key for several names. */
export function keyOf(...names: (string | number)[]): string {
  return names.join("\0");
}
