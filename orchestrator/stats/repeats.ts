import * as z from "zod";
import { countOf, groups } from "./lists.ts";
import type { Row } from "./rows.ts";
import { headlineOf } from "./score.ts";

export const repeatsSchema = z.object({
  k: z.number(),
  /** pass@k: the chance that at least one of k sessions passes every check. */
  passAtK: z.number(),
  /** pass^k: the chance that all k do. */
  passAllK: z.number(),
  /** The cases with at least k settled sessions. */
  cases: z.number(),
});

const worstFirst = ["fail", "unknown", "pass"] as const;

/** One failed check settles a session, whatever else is unknown. */
export function sessionVerdict(rows: readonly Row[]): Row["verdict"] {
  const verdicts = rows.map((row) => row.verdict);
  return worstFirst.find((verdict) => verdicts.includes(verdict)) ?? "n/a";
}

/** The unbiased estimates for each k, weighted as the headline is. Takes one arm's scored rows. */
export function repeatsOf(rows: readonly Row[]): z.infer<typeof repeatsSchema>[] {
  const estimates = groups(rows, (row) => row.case).flatMap((ofCase) => {
    const verdicts = groups(ofCase, (row) => row.rep).map(sessionVerdict);
    const passes = countOf(verdicts, (verdict) => verdict === "pass");
    const fails = countOf(verdicts, (verdict) => verdict === "fail");
    let [allPass, allFail] = [1, 1];
    return Array.from({ length: passes + fails }, (_, drawn) => {
      allPass *= Math.max(0, passes - drawn) / (passes + fails - drawn);
      allFail *= Math.max(0, fails - drawn) / (passes + fails - drawn);
      return { k: drawn + 1, family: ofCase[0].family, allPass, allFail };
    });
  });
  return groups(estimates, ({ k }) => k).map((cases) => ({
    k: cases[0].k,
    passAtK: headlineOf(cases.map(({ family, allFail }) => ({ family, score: 1 - allFail }))) ?? 0,
    passAllK: headlineOf(cases.map(({ family, allPass }) => ({ family, score: allPass }))) ?? 0,
    cases: cases.length,
  }));
}
