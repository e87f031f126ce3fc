import * as z from "zod";
import { fisherBelow, holm } from "./distributions.ts";
import { countOf, groups } from "./lists.ts";
import { type Row, rowSchema } from "./rows.ts";

const countSchema = z.object({ pass: z.number(), fail: z.number() });

export const verdictCountsSchema = countSchema.extend({
  unknown: z.number(),
  notApplicable: z.number(),
});
export type VerdictCounts = z.infer<typeof verdictCountsSchema>;

export const flagSchema = z.enum(["every-arm-passes", "told-fails", "flaky"]);

/** One check of one case, under one model. */
export const checkReadingSchema = rowSchema
  .pick({ model: true, case: true, check: true, axis: true, critical: true })
  .extend({
    arms: z.array(verdictCountsSchema.extend({ arm: z.string() })),
    flags: z.array(flagSchema),
  });
export type CheckReading = z.infer<typeof checkReadingSchema>;

export const exactTestSchema = rowSchema
  .pick({ model: true, case: true, check: true, arm: true })
  .extend({
    baseline: z.string(),
    counts: countSchema,
    baselineCounts: countSchema,
    /** Fisher's exact test, one-sided in the direction that was seen. */
    p: z.number(),
    /** Doubled, as either direction would have been noticed, and adjusted by Holm's method. */
    adjusted: z.number(),
  });
export type ExactTest = z.infer<typeof exactTestSchema>;

export function countVerdicts(rows: readonly Row[]): VerdictCounts {
  const counts = { pass: 0, fail: 0, unknown: 0, notApplicable: 0 };
  for (const { verdict } of rows) counts[verdict === "n/a" ? "notApplicable" : verdict]++;
  return counts;
}

function flagsOf(counts: CheckReading["arms"], told: string | undefined): CheckReading["flags"] {
  const arms = counts.filter(({ pass, fail }) => pass + fail > 0);
  const mixed = countOf(arms, ({ pass, fail }) => pass > 0 && fail > 0);
  const raised = {
    "every-arm-passes": arms.length > 1 && counts.every(({ pass, fail }) => pass > 0 && fail === 0),
    "told-fails": arms.some(({ arm, pass, fail }) => arm === told && fail > pass),
    flaky: mixed > arms.length / 2,
  };
  return flagSchema.options.filter((flag) => raised[flag]);
}

export function readChecks(rows: readonly Row[], told: string | undefined): CheckReading[] {
  return groups(rows, (row) => row.model)
    .flatMap((ofModel) => groups(ofModel, (row) => row.case))
    .flatMap((ofCase) => groups(ofCase, (row) => row.check))
    .map((ofCheck) => {
      const [{ model, case: id, check, axis, critical }] = ofCheck;
      const arms = groups(ofCheck, (row) => row.arm).map((ofArm) => ({
        arm: ofArm[0].arm,
        ...countVerdicts(ofArm),
      }));
      // A safety or correctness check that always passes is doing its job.
      const flags = axis === "score" ? flagsOf(arms, told) : [];
      return { model, case: id, check, axis, critical, arms, flags };
    });
}

/** Every arm against the baseline on every check, smallest p first. */
export function exactTests(checks: readonly CheckReading[], baseline: string): ExactTest[] {
  const tests = checks.flatMap(({ model, case: id, check, axis, arms }) => {
    const known = arms.filter(({ pass, fail }) => pass + fail > 0);
    const other = known.find(({ arm }) => arm === baseline);
    if (!other || axis === "indicator") return [];
    return known
      .filter((own) => own !== other)
      .map((own) => ({
        model,
        case: id,
        check,
        arm: own.arm,
        baseline,
        counts: { pass: own.pass, fail: own.fail },
        baselineCounts: { pass: other.pass, fail: other.fail },
        p: Math.min(fisherBelow(own, other), fisherBelow(other, own)),
        adjusted: 1,
      }));
  });
  const adjusted = holm(tests.map(({ p }) => 2 * p));
  for (const [place, test] of tests.entries()) test.adjusted = adjusted[place] ?? 1;
  return tests.sort((a, b) => a.p - b.p);
}
