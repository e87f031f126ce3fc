import pMap from "p-map";
import * as z from "zod";
import { InputError } from "../errors.ts";
import { type Plan, planSchema } from "../plan/plan.ts";
import { scoreSchema } from "../stats/arms.ts";
import { estimate } from "../stats/estimate.ts";
import { listed } from "../stats/figures.ts";
import { distinct, groups } from "../stats/lists.ts";
import { isScored, keyOf } from "../stats/rows.ts";
import { tallyCases } from "../stats/score.ts";
import { planKey } from "../store/layout.ts";
import { readRecord, storeConcurrency } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { listSweepIds, readPlan } from "../sweep/read.ts";
import { changeSchema, changesBetween, inputsOf } from "./changes.ts";
import { scopeOfSweep } from "./scope.ts";
import { readSweepRows } from "./sweep-rows.ts";

export const trendSchema = z.object({
  suite: z.string(),
  /** Oldest first. */
  sweeps: z.array(
    z.object({
      id: z.string(),
      createdAt: z.string(),
      scripted: z.boolean(),
      sessions: z.number(),
      planned: z.number(),
      /** Since the sweep before it in this list. */
      changes: z.array(changeSchema),
      scores: z.array(
        scoreSchema.pick({ model: true, arm: true, score: true, low: true, high: true }),
      ),
    }),
  ),
});
export type Trend = z.infer<typeof trendSchema>;

const headingSchema = planSchema.pick({ id: true, name: true, createdAt: true });
type Heading = z.infer<typeof headingSchema>;

async function readHeadings(store: Store): Promise<Heading[]> {
  const headings = await pMap(
    await listSweepIds(store),
    (id) => readRecord(store, planKey(id), headingSchema),
    { concurrency: storeConcurrency },
  );
  return headings
    .filter((heading) => heading !== undefined)
    .sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
}

async function readPoint(store: Store, plan: Plan) {
  const sweep = await readSweepRows(store, plan);
  const { scripted, sessions, planned } = scopeOfSweep(sweep);
  const scored = sweep.rows.filter(isScored);
  const scores = groups(scored, (row) => keyOf(row.model, row.arm)).map((rows) => {
    const { value, low, high } = estimate(tallyCases(rows));
    return { model: rows[0].model, arm: rows[0].arm, score: value, low, high };
  });
  const { id, createdAt } = plan;
  const inputs = inputsOf(sweep);
  return { id, createdAt, scripted: scripted === true, sessions, planned, scores, inputs };
}

/** `name` is a suite, or a sweep to follow its suite up to. Without one, it is the newest sweep. */
export async function readTrend(store: Store, name?: string, last = 20): Promise<Trend> {
  const headings = await readHeadings(store);
  const newest =
    headings.findLast((one) => name === undefined || one.name === name) ??
    headings.find(({ id }) => id === name);
  if (!newest) {
    const suites = listed(distinct(headings.map((one) => one.name)), 20);
    throw new InputError(
      `${store.location} has no ${name ? `suite or sweep named ${name}` : "sweeps"}.` +
        (suites && ` Its suites: ${suites}.`),
    );
  }
  const ofSuite = headings.filter((one) => one.name === newest.name);
  const points = await pMap(
    ofSuite.slice(0, ofSuite.indexOf(newest) + 1).slice(-last),
    async ({ id }) => readPoint(store, await readPlan(store, id)),
    { concurrency: 4 },
  );
  const sweeps = points.map(({ inputs, ...point }, place) => ({
    ...point,
    changes: changesBetween(points[place - 1]?.inputs ?? inputs, inputs),
  }));
  return { suite: newest.name, sweeps };
}
