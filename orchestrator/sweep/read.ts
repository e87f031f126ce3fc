import pMap from "p-map";
import { InputError, ServiceError } from "../errors.ts";
import { type Plan, planSchema } from "../plan/plan.ts";
import { isSweepId, planKey, sweepPrefix, sweepsPrefix } from "../store/layout.ts";
import { readRecord, readRecords, storeConcurrency } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { type Attempt, inOrder, listAttempts } from "./attempts.ts";
import { settlesEveryCell } from "./counted.ts";
import { type Receipt, receiptSchema } from "./receipt.ts";

export async function listSweepIds(store: Store): Promise<string[]> {
  return (await store.folders(sweepsPrefix)).filter(isSweepId);
}

export async function readPlan(store: Store, id: string): Promise<Plan> {
  const plan = await readRecord(store, planKey(id), planSchema);
  if (plan?.id === id) return plan;
  // Its records name their keys, so it would read as a sweep in which nothing has run.
  if (plan)
    throw new InputError(`${planKey(id)} is the plan of ${plan.id}. Give it that name back.`);
  throw new InputError(
    `There is no sweep ${id} in ${store.location}. \`sweepyard list\` shows those that there are.`,
  );
}

/** An `open` attempt reads as the receipt that it left when it started: `infra`, cost unknown. */
export async function readReceipt(store: Store, attempt: Pick<Attempt, "key">): Promise<Receipt> {
  const receipt = await readRecord(store, attempt.key, receiptSchema);
  if (receipt) return receipt;
  throw new ServiceError(`${store.location}/${attempt.key} is missing.`);
}

/** Ends the name of an index that was written when no attempt was open and none could follow. */
export const wholeIndex = ".whole.jsonl";

/** The keys of the index: the last whole one alone, if there is one. */
export async function indexParts(store: Store, plan: Plan): Promise<string[]> {
  const keys = await store.list(sweepPrefix(plan.id, "index"));
  const whole = keys.findLast((key) => key.endsWith(wholeIndex));
  return whole ? [whole] : keys;
}

/** The receipts of every attempt, or of those given, in that order. */
export async function readReceipts(
  store: Store,
  plan: Plan,
  attempts?: readonly Attempt[],
): Promise<Receipt[]> {
  const options = { concurrency: storeConcurrency };
  const parts = await indexParts(store, plan);
  const indexed = (
    await pMap(parts, (key) => readRecords(store, key, receiptSchema), options)
  ).flat();
  if (
    !attempts &&
    parts[0]?.endsWith(wholeIndex) &&
    settlesEveryCell(plan, indexed.sort(inOrder))
  ) {
    return indexed;
  }
  const copies = new Map(indexed.map((receipt) => [receipt.id, receipt]));
  return pMap(
    attempts ?? (await listAttempts(store, plan)),
    (attempt) => copies.get(attempt.id) ?? readReceipt(store, attempt),
    options,
  );
}
