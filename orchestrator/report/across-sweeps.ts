import * as z from "zod";
import { boundsSchema, estimate } from "../stats/estimate.ts";
import { groupBy } from "../stats/lists.ts";
import { isScored, keyOf, type Row } from "../stats/rows.ts";
import { scoreOf, tallyCases } from "../stats/score.ts";
import { changeSchema } from "./changes.ts";

const fraction = z.number().nullable();

/** This sweep beside an earlier one. */
export const earlierSchema = z.object({
  source: z.string(),
  /** This sweep was run to re-check the earlier one, so its verdicts rest on its own draws. */
  recheck: z.boolean(),
  changes: z.array(changeSchema),
  arms: z.array(
    boundsSchema.extend({
      model: z.string(),
      arm: z.string(),
      score: fraction,
      earlier: fraction,
      /** This sweep less the earlier, paired by case. The bounds are of this. */
      difference: fraction,
      /** Of both sweeps' sessions together. It has no interval, and decides nothing. */
      pooled: fraction,
    }),
  ),
});
export type Earlier = z.infer<typeof earlierSchema>;

/** `shared` holds the sessions of `rows` that the earlier sweep has too, to be pooled only once. */
export function compareWithEarlier(
  rows: readonly Row[],
  earlierRows: readonly Row[],
  shared: ReadonlySet<string | undefined> = new Set(),
): Earlier["arms"] {
  const byArm = (all: readonly Row[]) =>
    groupBy(all.filter(isScored), (row) => keyOf(row.model, row.arm));
  const earlier = byArm(earlierRows);
  return [...byArm(rows)].map(([key, own]) => {
    const before = earlier.get(key) ?? [];
    const { value, ...bounds } = estimate(tallyCases(own), tallyCases(before));
    return {
      model: own[0].model,
      arm: own[0].arm,
      score: scoreOf(own),
      earlier: scoreOf(before),
      difference: value,
      ...bounds,
      pooled: scoreOf([...own.filter((row) => !shared.has(row.session)), ...before]),
    };
  });
}
