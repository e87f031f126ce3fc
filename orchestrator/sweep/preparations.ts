import pMap from "p-map";
import type * as z from "zod";
import { guidanceSchema } from "../../runner-image/protocol/request.ts";
import type { Plan } from "../plan/plan.ts";
import { slug, sweepPrefix } from "../store/layout.ts";
import { readRecord, storeConcurrency } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { receiptSchema } from "./receipt.ts";

/** One attempt to make an arm's variant for one rep. */
const preparedSchema = receiptSchema
  .pick({
    format: true,
    sweep: true,
    id: true,
    arm: true,
    rep: true,
    attempt: true,
    status: true,
    reason: true,
    startedAt: true,
    calls: true,
    usage: true,
    costUsd: true,
    evidence: true,
    reusedFrom: true,
  })
  .extend({
    /** What it adds to the arm's own guidance. Only a completed attempt has it. */
    guidance: guidanceSchema.optional(),
  });
export type Prepared = z.infer<typeof preparedSchema>;

export function preparationPrefix(plan: Plan, arm: string, rep: number, id: string): string {
  return `${sweepPrefix(plan.id, "preparations")}${slug(arm)}_${rep}/${id}`;
}

export function preparationName(arm: string, rep: number): string {
  return `${arm} ${rep}`;
}

/** Every attempt, in order. */
export async function readPreparations(store: Store, plan: Plan): Promise<Prepared[]> {
  if (!plan.arms.some((arm) => arm.prepare)) return [];
  const keys = await store.list(sweepPrefix(plan.id, "preparations"));
  const records = await pMap(
    keys.filter((key) => key.endsWith(".json")),
    (key) => readRecord(store, key, preparedSchema),
    { concurrency: storeConcurrency },
  );
  return records
    .filter((record) => record !== undefined)
    .sort((a, b) => a.attempt - b.attempt || (a.id < b.id ? -1 : 1));
}

/** The variant that the arm's sessions of this rep get: the first that was made. */
export function variantOf(
  preparations: readonly Prepared[],
  arm: string,
  rep: number,
): Prepared | undefined {
  return preparations.find((made) => made.arm === arm && made.rep === rep && made.guidance);
}

/** Each arm's place in the plan, with each rep that it must be prepared for. */
export function neededPreparations(plan: Plan): { arm: number; name: string; rep: number }[] {
  return plan.arms.flatMap(({ name, prepare }, arm) => {
    const cells = prepare ? plan.cells.filter((cell) => cell[1] === arm) : [];
    return [...new Set(cells.map((cell) => cell[3]))].map((rep) => ({ arm, name, rep }));
  });
}
