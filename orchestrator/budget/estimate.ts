import { memoized } from "../../graders/memoized.ts";
import { type Plan, planSchema } from "../plan/plan.ts";
import { planKey } from "../store/layout.ts";
import { readRecord } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import type { Case, Model, Suite } from "../suite/suite.ts";
import { type Attempt, listAttempts } from "../sweep/attempts.ts";
import { listSweepIds, readReceipts } from "../sweep/read.ts";
import type { Receipt } from "../sweep/receipt.ts";

export interface Estimate {
  /** Null when some model's earlier sessions have no known cost. */
  usd: number | null;
  /** The sessions' time, added up. Divide it by the concurrency. */
  sessionMs: number;
  /** How many earlier sessions it rests on. */
  basis: number;
}

const mostSweeps = 30;
const mostReceiptsOfModel = 200;

function sameAgent(a: Model, b: Model): boolean {
  return a.host === b.host && a.model === b.model && a.effort === b.effort;
}

/** The latest sweeps that ran real sessions. One that cannot be read must not stop a plan. */
async function earlierPlans(store: Store): Promise<Plan[]> {
  const ids = (await listSweepIds(store)).slice(-mostSweeps);
  const plans = await Promise.all(
    ids.map((id) => readRecord(store, planKey(id), planSchema).catch(() => undefined)),
  );
  return plans
    .flatMap((plan) => (plan && !plan.rehearse ? plan : []))
    .sort((a, b) => b.createdAt.localeCompare(a.createdAt));
}

async function earlierSessions(
  store: Store,
  plans: Plan[],
  model: Model,
  attemptsOf: (plan: Plan) => Promise<Attempt[]>,
): Promise<Receipt[]> {
  const receipts: Receipt[] = [];
  for (const plan of plans) {
    const same = plan.models.map((other) => sameAgent(other, model));
    const room = mostReceiptsOfModel - receipts.length;
    if (room === 0 || !same.includes(true)) continue;
    const attempts = (await attemptsOf(plan)).filter(
      ({ cell, status }) =>
        (status === "completed" || status === "curtailed") && same[plan.cells[cell]?.[2] ?? -1],
    );
    receipts.push(...(await readReceipts(store, plan, attempts.slice(0, room))));
  }
  return receipts;
}

/** The mean of the case's own sessions, or of all when it has none. NaN when there is neither. */
function meanFor(task: Case, receipts: Receipt[], field: "costUsd" | "durationMs"): number {
  const known = receipts.filter((receipt) => receipt[field] !== null);
  const own = known.filter((receipt) => receipt.case === task.id);
  const values = (own.length > 0 ? own : known).map((receipt) => receipt[field] ?? 0);
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** For agents' sessions. None unless every model has run before, on that host at that effort. */
export async function estimate(store: Store, suite: Suite): Promise<Estimate | undefined> {
  const plans = await earlierPlans(store);
  const attemptsOf = memoized((plan: Plan) => listAttempts(store, plan));
  const total = { usd: 0, sessionMs: 0, basis: 0 };
  for (const model of suite.models) {
    const receipts = await earlierSessions(store, plans, model, attemptsOf);
    if (receipts.length === 0) return undefined;
    total.basis += receipts.length;
    for (const task of suite.cases) {
      const cells = (task.reps ?? suite.reps) * (task.arms ?? suite.arms).length;
      total.usd += cells * meanFor(task, receipts, "costUsd");
      total.sessionMs += cells * meanFor(task, receipts, "durationMs");
    }
  }
  return { ...total, usd: Number.isNaN(total.usd) ? null : total.usd };
}
