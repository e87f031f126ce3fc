import * as z from "zod";
import { InputError } from "../errors.ts";
import { baselineOf, requireArm } from "./analysis.ts";
import { improves, noRegression } from "./gate-comparisons.ts";
import { type GateRules, type Ruling, rulingSchema } from "./gate-rules.ts";
import { criticalChecks, thresholds } from "./gate-thresholds.ts";
import { distinct, type Group, groupBy, groups } from "./lists.ts";
import { keyOf, type Row } from "./rows.ts";

const gateResultSchema = z.object({
  outcome: rulingSchema.shape.outcome,
  rules: z.array(rulingSchema.extend({ model: z.string(), arm: z.string() })),
  notes: z.array(z.string()),
});
export type GateResult = z.infer<typeof gateResultSchema>;

export interface GateEvidence {
  /** With an `unknown` row for each check of a missing or invalid session. */
  rows: readonly Row[];
  baseline?: string;
  /** The sweep that `against` names, and whether it has the same cases, checks and hosts. */
  earlier?: { rows: readonly Row[]; comparable: boolean };
}

function byArm(rows: readonly Row[]): Map<string, Group<Row>> {
  return groupBy(rows, (row) => keyOf(row.model, row.arm));
}

function against(own: Row[], before: Row[], comparable: boolean, rules: GateRules): Ruling {
  const rule = `no regression against ${rules.against}`;
  if (comparable || rules.allowChanged) return noRegression(rule, own, before, rules);
  const reason = "Their cases, checks or hosts differ. --allow-changed compares them anyway.";
  return { rule, outcome: "insufficient", reason };
}

function gatedArms(arms: string[], baseline: string, rules: GateRules): string[] {
  if (rules.arms) return rules.arms.map((arm) => requireArm(arms, arm));
  return arms.length > 1 ? arms.filter((arm) => arm !== baseline) : arms;
}

/** Holds each model's gated arms to the rules. A failure outranks missing evidence. */
export function gate({ rows, earlier, ...evidence }: GateEvidence, rules: GateRules): GateResult {
  const arms = distinct(rows.map((row) => row.arm));
  const baseline = baselineOf(arms, evidence.baseline);
  const gated = gatedArms(arms, baseline, rules);
  const [now, before] = [byArm(rows), byArm(earlier?.rows ?? [])];
  const rulings = groups(rows, (row) => row.model).flatMap(([{ model }]) =>
    gated.flatMap((arm) => {
      const own = now.get(keyOf(model, arm)) ?? [];
      const other = (arm !== baseline && now.get(keyOf(model, baseline))) || [];
      const splits = rules.holdsUp ? groups(own, (row) => row.split) : [];
      const found = [
        ...thresholds(own, rules),
        ...criticalChecks(own),
        ...splits.map((of) => noRegression(`no worse on ${of[0].split} cases`, of, other, rules)),
        ...(rules.improves ? [improves(own, other)] : []),
        ...(rules.against
          ? [against(own, before.get(keyOf(model, arm)) ?? [], earlier?.comparable ?? true, rules)]
          : []),
      ];
      return found.map((ruling) => ({ model, arm, ...ruling }));
    }),
  );
  if (rulings.length === 0) {
    throw new InputError(
      "The gate has no rule to apply, and no check is critical. " +
        "Give one, such as --min-score 0.8, --against ID or --improves.",
    );
  }
  const outcomes = new Set(rulings.map(({ outcome }) => outcome));
  const outcome = (["fail", "insufficient"] as const).find((worst) => outcomes.has(worst));
  return { outcome: outcome ?? "pass", rules: rulings, notes: [] };
}
