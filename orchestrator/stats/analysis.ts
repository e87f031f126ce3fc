import * as z from "zod";
import { InputError } from "../errors.ts";
import {
  compareArms,
  comparisonSchema,
  type Facet,
  facetSchema,
  scoreArm,
  scoreSchema,
  tallyArm,
} from "./arms.ts";
import { checkReadingSchema, exactTestSchema, exactTests, readChecks } from "./checks.ts";
import { dimensionSchema, dimensionsOf } from "./dimensions.ts";
import { type IntervalOptions, intervalSchema } from "./estimate.ts";
import { distinct, groups } from "./lists.ts";
import { isGraded, type Row } from "./rows.ts";
import { viewSchema, viewsOf } from "./views.ts";

/** All that result rows alone can say. Every score and difference is an unrounded fraction. */
export const analysisSchema = z.object({
  baseline: z.string(),
  told: z.string().nullable(),
  interval: intervalSchema,
  scores: z.array(scoreSchema),
  comparisons: z.array(comparisonSchema),
  checks: z.array(checkReadingSchema),
  /** The list's length is how many were read, and adjusted for. */
  exactTests: z.array(exactTestSchema),
  views: z.array(viewSchema),
  dimensions: z.array(dimensionSchema),
});
export type Analysis = z.infer<typeof analysisSchema>;

export interface AnalysisOptions extends IntervalOptions {
  baseline?: string;
  /** The arm that is told the answer outright. Default: one named `told`. */
  told?: string;
  /** The facets whose slices get intervals and differences. Default: all. */
  facets?: readonly Facet[];
  replaced?: (model: string, arm: string) => number;
}

export function requireArm(arms: readonly string[], name: string): string {
  if (arms.includes(name)) return name;
  throw new InputError(`There is no arm ${JSON.stringify(name)}. The arms: ${arms.join(", ")}.`);
}

/** The arm that was asked for, or else one with a baseline's usual name, or else the first. */
export function baselineOf(arms: readonly string[], asked: string | undefined): string {
  const usual = arms.find((arm) => /^(baseline|bare|control|without)$/i.test(arm));
  return requireArm(arms, asked ?? usual ?? arms[0] ?? "");
}

export function analyse(rows: readonly Row[], options: AnalysisOptions = {}): Analysis {
  const arms = distinct(rows.map((row) => row.arm));
  const baseline = baselineOf(arms, options.baseline);
  const told = options.told ? requireArm(arms, options.told) : arms.find((arm) => arm === "told");
  const { facets = facetSchema.options } = options;
  const models = groups(rows, (row) => row.model).map((ofModel) =>
    groups(ofModel, (row) => row.arm).map((ofArm) => tallyArm(ofArm, facets)),
  );
  const graded = rows.filter((row) => isGraded(row.status));
  const checks = readChecks(graded, told);
  return {
    baseline,
    told: told ?? null,
    interval: options.interval ?? "cases",
    scores: models.flat().map((tally) => {
      const [{ model, arm }] = tally.rows;
      return scoreArm(tally, options, options.replaced?.(model, arm) ?? 0);
    }),
    comparisons: models.flatMap((tallies) => {
      const other = tallies.find(({ rows }) => rows[0].arm === baseline);
      if (!other) return [];
      return tallies.filter((arm) => arm !== other).map((arm) => compareArms(arm, other, options));
    }),
    checks,
    exactTests: exactTests(checks, baseline),
    views: told ? viewsOf(graded, checks, { told, baseline }) : [],
    dimensions: dimensionsOf(graded),
  };
}
