import * as z from "zod";
import { defaultSeed, groupsInterval, tasksInterval } from "./bootstrap.ts";
import { defaultInterval } from "./interval.ts";
import { type CaseTally, contrastsOf, headlineOf } from "./score.ts";

export const intervalSchema = z.enum(["cases", "groups", "tasks"]);

export interface IntervalOptions {
  interval?: z.infer<typeof intervalSchema>;
  seed?: number;
}

/** Everything is null where no verdict is known. */
export const boundsSchema = z.object({
  low: z.number().nullable(),
  high: z.number().nullable(),
  /** `reps` stands in for `cases` when those are too few. */
  method: z.enum([...intervalSchema.options, "reps"]).nullable(),
  /** How many cases it rests on. For a difference, those that both arms have. */
  cases: z.number(),
});

export type Estimate = z.infer<typeof boundsSchema> & { value: number | null };

/** Sums of fractions leave dust, which must not turn a tie into a gain or a loss. */
export function dusted(value: number): number {
  return Math.abs(value) < 1e-12 ? 0 : value;
}

export function withoutInterval(cases: readonly CaseTally[]): Estimate {
  return { value: headlineOf(cases), low: null, high: null, method: null, cases: cases.length };
}

const bootstraps = { groups: groupsInterval, tasks: tasksInterval };

/** An arm's score or, given a baseline, their paired difference, with its 95% interval. */
export function estimate(
  arm: readonly CaseTally[],
  baseline?: readonly CaseTally[],
  { interval = "cases", seed = defaultSeed }: IntervalOptions = {},
): Estimate {
  const contrasts = contrastsOf(arm, baseline);
  const headline = headlineOf(contrasts);
  if (headline === null) return { value: null, low: null, high: null, method: null, cases: 0 };
  const centre = { value: dusted(headline), cases: contrasts.length };
  if (interval !== "cases") {
    const { low, high } = bootstraps[interval](contrasts, seed);
    // A bootstrap of identical results has no width, which no small sample can support.
    if (dusted(high - low) > 0) {
      return { ...centre, low: dusted(low), high: dusted(high), method: interval };
    }
  }
  return { ...centre, ...defaultInterval(contrasts, centre.value) };
}
