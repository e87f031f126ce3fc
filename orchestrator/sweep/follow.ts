import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import { readPostings } from "./postings.ts";
import { readState, type State } from "./state.ts";
import { type SweepStatus, statusOf } from "./status.ts";
import { tend } from "./tend.ts";
import type { Yard } from "./yard.ts";

export interface Following {
  /** Ends the following early, without touching the sweep. */
  until: AbortSignal;
  onProgress?(status: SweepStatus): void;
  progressEveryMs?: number;
  /** Called on every round. */
  check?(): Promise<void>;
}

/** Tends a sweep until it has stopped and its last task has ended. It waits out any outage. */
export async function follow(
  yard: Yard,
  plan: Plan,
  launched: State,
  { until, check, ...progress }: Following,
): Promise<void> {
  const { board, store, log } = yard;
  const ended = new AbortController();
  const watching = watch(yard, plan, AbortSignal.any([until, ended.signal]), progress);
  while (!until.aborted) {
    try {
      await check?.();
      await tend(yard, plan, launched.launch.id);
      if (!(await readPostings(board)).has(plan.id)) {
        const state = await readState(store, plan.id);
        if (state?.phase !== "running" || state.launch.id !== launched.launch.id) break;
      }
      await sleep(board.fleet ? 200 : 25);
    } catch (error) {
      log.warn({ sweep: plan.id }, messageOf(error));
      await sleep(2_000, undefined, { signal: until }).catch(() => {});
    }
  }
  ended.abort();
  await watching;
}

async function watch(
  yard: Yard,
  plan: Plan,
  until: AbortSignal,
  { onProgress, progressEveryMs = 500 }: Pick<Following, "onProgress" | "progressEveryMs">,
): Promise<void> {
  let restMs = progressEveryMs;
  while (onProgress && (await sleep(restMs, true, { signal: until }).catch(() => false))) {
    try {
      const startedAt = Date.now();
      onProgress(await statusOf(yard, plan));
      // Listing a large sweep takes a while, and must stay a small share of the work.
      restMs = Math.max(progressEveryMs, 30 * (Date.now() - startedAt));
    } catch {
      // `follow` reports the outage.
    }
  }
}
