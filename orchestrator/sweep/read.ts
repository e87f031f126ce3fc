import pMap from "p-map";
import { InputError, ServiceError } from "../errors.ts";
import { type Plan, planSchema } from "../plan/plan.ts";
import { isSweepId, planKey, sweepPrefix, sweepsPrefix } from "../store/layout.ts";
import {
  jsonLines,
  readRecord,
  readRecords,
  stampedName,
  storeConcurrency,
} from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { type Attempt, listAttempts } from "./attempts.ts";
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

async function readIndex(store: Store, plan: Plan): Promise<Map<string, Receipt>> {
  const keys = await store.list(sweepPrefix(plan.id, "index"));
  const parts = await pMap(keys, (key) => readRecords(store, key, receiptSchema), {
    concurrency: storeConcurrency,
  });
  return new Map(parts.flat().map((receipt) => [receipt.id, receipt]));
}

/** The receipts of every attempt, or of those given, in that order. */
export async function readReceipts(
  store: Store,
  plan: Plan,
  attempts?: readonly Attempt[],
): Promise<Receipt[]> {
  const [index, wanted] = await Promise.all([
    readIndex(store, plan),
    attempts ?? listAttempts(store, plan),
  ]);
  return pMap(wanted, (attempt) => index.get(attempt.id) ?? readReceipt(store, attempt), {
    concurrency: storeConcurrency,
  });
}

/** Copies the receipts that the index lacks into one object, so that readers fetch few. */
export async function indexReceipts(
  store: Store,
  plan: Plan,
  attempts: readonly Attempt[],
): Promise<void> {
  const index = await readIndex(store, plan);
  const fresh = attempts.filter(({ id, status }) => status !== "open" && !index.has(id));
  if (fresh.length === 0) return;
  const receipts = await pMap(fresh, (attempt) => readReceipt(store, attempt), {
    concurrency: storeConcurrency,
  });
  await store.put(`${sweepPrefix(plan.id, "index")}${stampedName()}.jsonl`, jsonLines(receipts));
}
