import { createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { pMapIterable } from "p-map";
import type { Plan } from "../plan/plan.ts";
import { sweepPrefix } from "../store/layout.ts";
import { jsonLines, stampedName, storeConcurrency, streamRecords } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import type { Attempt } from "./attempts.ts";
import { settlesEveryCell } from "./counted.ts";
import { indexParts, readReceipt, wholeIndex } from "./read.ts";
import { type Receipt, receiptSchema } from "./receipt.ts";

// A worker runs these, so they hold few receipts at a time, however large the sweep.

async function* copiesIn(store: Store, parts: string[]): AsyncGenerator<Receipt> {
  for (const key of parts) yield* streamRecords(store, key, receiptSchema);
}

/** The receipts of these attempts, each once, in no set order. */
export async function* streamReceipts(
  store: Store,
  plan: Plan,
  attempts: readonly Attempt[],
): AsyncGenerator<Receipt> {
  const wanted = new Map(attempts.map((attempt) => [attempt.id, attempt]));
  for await (const copy of copiesIn(store, await indexParts(store, plan))) {
    if (wanted.delete(copy.id)) yield copy;
  }
  yield* pMapIterable(wanted.values(), (attempt) => readReceipt(store, attempt), {
    concurrency: storeConcurrency,
  });
}

/** Copies the receipts that the index lacks into one object, so that readers fetch few. */
export async function indexReceipts(
  store: Store,
  plan: Plan,
  attempts: readonly Attempt[],
): Promise<void> {
  const parts = await indexParts(store, plan);
  const ended = attempts.filter(({ status }) => status !== "open");
  const fresh = new Map(ended.map((attempt) => [attempt.id, attempt]));
  for await (const { id } of copiesIn(store, parts)) fresh.delete(id);
  const isFinal = ended.length === attempts.length && settlesEveryCell(plan, attempts);
  if (fresh.size === 0 && (!isFinal || parts[0]?.endsWith(wholeIndex))) return;

  const name = stampedName() + (isFinal ? wholeIndex : ".jsonl");
  const receipts = streamReceipts(store, plan, isFinal ? attempts : [...fresh.values()]);
  await putLines(store, sweepPrefix(plan.id, "index") + name, receipts);
}

async function putLines(store: Store, key: string, records: AsyncIterable<object>): Promise<void> {
  async function* lines(): AsyncGenerator<string> {
    for await (const record of records) yield jsonLines([record]);
  }
  const folder = await mkdtemp(join(tmpdir(), "sweepyard-index-"));
  try {
    const file = join(folder, "index");
    await pipeline(lines(), createWriteStream(file));
    await store.put(key, { file });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
