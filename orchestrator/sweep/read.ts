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
import { countedAttempts } from "./counted.ts";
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
const wholeIndex = ".whole.jsonl";

async function readIndex(
  store: Store,
  plan: Plan,
): Promise<{ copies: Map<string, Receipt>; isWhole: boolean }> {
  const keys = await store.list(sweepPrefix(plan.id, "index"));
  const whole = keys.findLast((key) => key.endsWith(wholeIndex));
  const parts = await pMap(
    whole ? [whole] : keys,
    (key) => readRecords(store, key, receiptSchema),
    {
      concurrency: storeConcurrency,
    },
  );
  const receipts = parts.flat();
  return {
    copies: new Map(receipts.map((receipt) => [receipt.id, receipt])),
    isWhole: whole !== undefined && settlesEveryCell(plan, receipts),
  };
}

function settlesEveryCell(
  plan: Plan,
  attempts: readonly Pick<Attempt, "cell" | "status">[],
): boolean {
  return countedAttempts(plan, attempts).length === plan.cells.length;
}

function fetchReceipts(
  store: Store,
  attempts: readonly Attempt[],
  copies: Map<string, Receipt>,
): Promise<Receipt[]> {
  return pMap(attempts, (attempt) => copies.get(attempt.id) ?? readReceipt(store, attempt), {
    concurrency: storeConcurrency,
  });
}

/** The receipts of every attempt, or of those given, in that order. */
export async function readReceipts(
  store: Store,
  plan: Plan,
  attempts?: readonly Attempt[],
): Promise<Receipt[]> {
  const { copies, isWhole } = await readIndex(store, plan);
  if (isWhole && !attempts) return [...copies.values()];
  return fetchReceipts(store, attempts ?? (await listAttempts(store, plan)), copies);
}

/** Copies the receipts that the index lacks into one object, so that readers fetch few. */
export async function indexReceipts(
  store: Store,
  plan: Plan,
  attempts: readonly Attempt[],
): Promise<void> {
  const { copies, isWhole } = await readIndex(store, plan);
  const ended = attempts.filter(({ status }) => status !== "open");
  const fresh = ended.filter(({ id }) => !copies.has(id));
  const isFinal = ended.length === attempts.length && settlesEveryCell(plan, attempts);
  if (fresh.length === 0 && (isWhole || !isFinal)) return;
  const receipts = await fetchReceipts(store, isFinal ? attempts : fresh, copies);
  const name = stampedName() + (isFinal ? wholeIndex : ".jsonl");
  await store.put(sweepPrefix(plan.id, "index") + name, jsonLines(receipts));
}
