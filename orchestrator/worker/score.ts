import pMap from "p-map";
import { scoreSessions } from "../scoring/score-sessions.ts";
import { storeConcurrency } from "../store/records.ts";
import { readReceipt } from "../sweep/read.ts";
import type { Shift } from "./shift.ts";

/** Grades a batch of sessions in one slot. What stays ungraded is offered again by `tend`. */
export async function runScoring(shift: Shift, task: { receipts: string[] }): Promise<undefined> {
  const { store, sandbox, plan, log, signal } = shift;
  const receipts = await pMap(task.receipts, (key) => readReceipt(store, { key }), {
    concurrency: storeConcurrency,
  });
  const run = { ...shift, receipts, sandbox: async () => sandbox, concurrency: 1 };
  const { pending, reasons } = await scoreSessions(run);
  if (pending === 0) return;
  log.warn({ sweep: plan.id, pending, reasons }, "sessions left ungraded");
  // These throw when the fault is this worker's, which gives the batch to another.
  signal.throwIfAborted();
  await sandbox.ping();
}
