import * as z from "zod";
import { tail, tQuantile } from "./distributions.ts";
import { effectiveCases, fewestCasesForT, overReps } from "./interval.ts";
import { sumOf } from "./lists.ts";
import { weigh } from "./score.ts";

/** Fractions, for pass-or-fail sessions at rates around a half. Null where no gap would do. */
export const detectableGapSchema = z.object({
  /** The smallest measured gap whose interval leaves out zero. */
  smallest: z.number().nullable(),
  /** The smallest true gap that is found four times in five. */
  reliable: z.number().nullable(),
});
export type DetectableGap = z.infer<typeof detectableGapSchema>;

const gaps = Array.from({ length: 200 }, (_, step) => (step + 1) / 200);

/** The standard normal's 80th percentile. */
const fourInFive = 0.8416;

/** What a design can detect between two arms of one model. `reps` is for each arm. */
export function detectableGap(design: readonly { family: string; reps: number }[]): DetectableGap {
  const cases = weigh(design);
  if (cases.length === 0) return { smallest: null, reliable: null };
  const sessions = 1 / sumOf(cases, ({ weight, reps }) => weight ** 2 / reps);
  const freedom = effectiveCases(cases) - 1;
  const errorAt = (gap: number) => Math.sqrt((1 - gap ** 2) / (2 * sessions));
  const lowAt = (gap: number) =>
    cases.length >= fewestCasesForT
      ? gap - tQuantile(1 - tail, freedom) * errorAt(gap)
      : overReps({ rate: (1 + gap) / 2, sessions }, { rate: (1 - gap) / 2, sessions }).low;
  return {
    smallest: gaps.find((gap) => lowAt(gap) > 0) ?? null,
    reliable: gaps.find((gap) => lowAt(gap) > fourInFive * errorAt(gap)) ?? null,
  };
}

export function describeDetectableGap({ smallest, reliable }: DetectableGap): string {
  if (smallest === null || reliable === null) {
    return "This design is too small to show any gap between two arms. Add cases or reps.";
  }
  return (
    `Where sessions are toss-ups, this design needs a gap of about ${Math.round(smallest * 100)} ` +
    `points to show one, and a true gap of ${Math.round(reliable * 100)} to find it four times in ` +
    "five. Steadier sessions show smaller gaps."
  );
}
