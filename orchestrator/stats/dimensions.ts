import * as z from "zod";
import { groups, meanOf } from "./lists.ts";
import { keyOf, type Row } from "./rows.ts";

/** One judged dimension's distribution. Dimensions are never summed, and enter no score. */
export const dimensionSchema = z.object({
  model: z.string(),
  arm: z.string(),
  check: z.string(),
  dimension: z.string(),
  mean: z.number().nullable(),
  levels: z.array(z.object({ value: z.number(), sessions: z.number() })),
  unrated: z.number(),
});

export function dimensionsOf(rows: readonly Row[]): z.infer<typeof dimensionSchema>[] {
  const rated = rows.filter((row) => row.dimensions);
  const ratings = rated.flatMap(({ model, arm, check, dimensions = {} }) =>
    Object.entries(dimensions).map(([dimension, value]) => ({
      name: { model, arm, check, dimension },
      value,
    })),
  );
  return groups(ratings, ({ name }) => keyOf(...Object.values(name))).map((group) => {
    const values = group.flatMap(({ value }) => value ?? []).sort((a, b) => a - b);
    return {
      ...group[0].name,
      mean: values.length > 0 ? meanOf(values, (value) => value) : null,
      levels: groups(values, (value) => value).map((same) => ({
        value: same[0],
        sessions: same.length,
      })),
      unrated: group.length - values.length,
    };
  });
}
