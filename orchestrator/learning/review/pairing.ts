import { randomInt, randomUUID } from "node:crypto";
import * as z from "zod";
import { InputError } from "../../errors.ts";
import { holdoutCases } from "../../export/selection.ts";
import { blockOf, type Plan } from "../../plan/plan.ts";
import { requireArm } from "../../stats/analysis.ts";
import { groups } from "../../stats/lists.ts";
import { isGraded } from "../../stats/rows.ts";
import { hashOf } from "../../store/hash.ts";
import type { Store } from "../../store/store.ts";
import { countedAttempts } from "../../sweep/counted.ts";
import { readPlan, readReceipts } from "../../sweep/read.ts";
import { receiptSchema } from "../../sweep/receipt.ts";
import { readState } from "../../sweep/state.ts";
import { Journal } from "../journal.ts";

const pairingSchema = z.object({
  id: z.string(),
  sweep: z.string(),
  /** In alphabetical order, which says nothing of sides. */
  arms: z.array(z.string()),
  pairs: z.array(z.object({ id: z.string(), A: receiptSchema, B: receiptSchema })),
});
/** It names each side's arm, so it must never reach a reviewer. */
export type Pairing = z.infer<typeof pairingSchema>;

/** By `SWEEP/ID`. Two arms are paired once, so that sides and sample cannot be drawn again. */
const pairings = new Journal("learning/pairings", pairingSchema);

const mostPairs = 20;

async function drawPairs(store: Store, plan: Plan, arms: string[]): Promise<Pairing["pairs"]> {
  const holdout = holdoutCases(plan);
  const sessions = countedAttempts(plan, await readReceipts(store, plan)).filter(
    (one) => arms.includes(one.arm) && isGraded(one.status) && !holdout.has(one.case),
  );
  return groups(sessions, ({ cell }) => blockOf(plan, cell))
    .flatMap(([one, other]) => {
      if (!one.evidence || !other?.evidence) return [];
      const [A, B] = randomInt(2) ? [one, other] : [other, one];
      // Each two arms get a sample and an order of their own, or one reveal would tell on the next.
      const place = hashOf([plan.seed, arms, blockOf(plan, one.cell)]);
      return { id: randomUUID(), A, B, place };
    })
    .sort((a, b) => (a.place < b.place ? -1 : 1))
    .slice(0, mostPairs);
}

/** Pairs two arms' sessions of the same case, model and rep, unless that is done. Gives the id. */
export async function openComparison(
  store: Store,
  sweep: string,
  between: readonly [string, string],
  author?: string,
): Promise<string> {
  const plan = await readPlan(store, sweep);
  const names = plan.arms.map(({ name }) => name);
  const arms = between.map((arm) => requireArm(names, arm)).sort();
  if (arms[0] === arms[1]) throw new InputError("A comparison needs two different arms.");
  if ((await readState(store, plan.id))?.phase === "running") {
    throw new InputError(
      `${sweep} is still running. Pairs are drawn once, so wait until it stops.`,
    );
  }
  const pairs = await drawPairs(store, plan, arms);
  if (pairs.length === 0) {
    throw new InputError(`${sweep} has no public case that both ${arms.join(" and ")} finished.`);
  }
  const id = hashOf(arms).slice(0, 12);
  await pairings.write(store, `${sweep}/${id}`, 1, { id, sweep, arms, pairs }, author);
  return id;
}

export async function readPairings(store: Store, sweep: string): Promise<Pairing[]> {
  return pairings.read(store, (await readPlan(store, sweep)).id);
}
