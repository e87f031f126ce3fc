import * as z from "zod";

const share = z.number().min(0).max(1);

/** What a gate asks of each model's gated arms. Checks marked `critical` are always held to. */
export const gateRulesSchema = z.strictObject({
  arms: z.array(z.string()).optional().describe("Default: every arm but the baseline."),
  minScore: share.optional().describe("The least headline score."),
  minCaseScore: share.optional().describe("The least score of every case."),
  minCases: z.number().int().positive().optional().describe("How many cases must pass."),
  casePassRate: share
    .optional()
    .describe("For `minCases`: the share of a case's sessions that must pass. Default: 0.5."),
  casePassRates: z
    .record(z.string(), share)
    .optional()
    .describe("By case, in place of `casePassRate`."),
  requiredCases: z
    .array(z.string())
    .optional()
    .describe("Cases that must each pass at their rate."),
  complete: z.boolean().optional().describe("Every scored verdict must be known."),
  criticalCases: z.array(z.string()).optional().describe("Cases that every session must pass."),
  improves: z.boolean().optional().describe("Beat the baseline, on holdout cases too."),
  holdsUp: z.boolean().optional().describe("No regression against the baseline, on any split."),
  against: z.string().optional().describe("No regression against the same arm in this sweep."),
  tolerance: share.optional().describe("The loss that is no regression. Default: 0.1."),
  confident: z.boolean().optional().describe("Pass only on the interval, never on the estimate."),
  allowChanged: z
    .boolean()
    .optional()
    .describe("Compare with `against` although cases, checks or hosts differ."),
});
export type GateRules = z.infer<typeof gateRulesSchema>;

export const rulingSchema = z.object({
  rule: z.string(),
  outcome: z.enum(["pass", "fail", "insufficient"]),
  reason: z.string(),
});
export type Ruling = z.infer<typeof rulingSchema>;

export function outcomeOf({
  passes,
  fails,
}: {
  passes: boolean;
  fails: boolean;
}): Ruling["outcome"] {
  if (fails) return "fail";
  return passes ? "pass" : "insufficient";
}
