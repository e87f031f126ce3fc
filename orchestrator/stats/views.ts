import * as z from "zod";
import type { CheckReading } from "./checks.ts";
import { groupBy, groups } from "./lists.ts";
import { isScored, type Row } from "./rows.ts";
import { scoreOf } from "./score.ts";

/** Scores on checks that were picked by their results. They describe, so they have no interval. */
export const viewSchema = z.object({
  model: z.string(),
  /** The told arm always passed these; and of those, the ones that the baseline ever failed. */
  view: z.enum(["achievable", "missed-by-default"]),
  checks: z.number(),
  scores: z.array(z.object({ arm: z.string(), score: z.number().nullable() })),
});
type View = z.infer<typeof viewSchema>;

export function viewsOf(
  rows: readonly Row[],
  checks: readonly CheckReading[],
  { told, baseline }: { told: string; baseline: string },
): View[] {
  const checksByModel = groupBy(checks, ({ model }) => model);
  return groups(rows.filter(isScored), (row) => row.model).flatMap((ofModel) => {
    const { model } = ofModel[0];
    const achievable = (checksByModel.get(model) ?? []).filter(
      ({ axis, arms }) =>
        axis === "score" && arms.some(({ arm, pass, fail }) => arm === told && pass && !fail),
    );
    const missed = achievable.filter(({ arms }) =>
      arms.some(({ arm, fail }) => arm === baseline && fail > 0),
    );
    const arms = groups(ofModel, (row) => row.arm);
    const viewOn = (view: View["view"], picked: CheckReading[]): View => {
      const byCase = groupBy(picked, (reading) => reading.case);
      const isPicked = (row: Row) => byCase.get(row.case)?.some(({ check }) => check === row.check);
      const scores = arms.map((ofArm) => ({
        arm: ofArm[0].arm,
        score: scoreOf(ofArm.filter(isPicked)),
      }));
      return { model, view, checks: picked.length, scores };
    };
    return [viewOn("achievable", achievable), viewOn("missed-by-default", missed)];
  });
}
