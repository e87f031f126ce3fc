import type { Plan } from "../plan/plan.ts";
import { sweepPrefix } from "../store/layout.ts";
import type { Store } from "../store/store.ts";
import type { Budget } from "../suite/suite.ts";
import { listEntries } from "./entries.ts";
import { amountAt, fieldsOf, heldSuffix, type Row, rowOf, totalOf } from "./rows.ts";
import { poolScope } from "./scopes.ts";

export interface Spend {
  /** What counts against the cap. A call whose usage was lost is in it at its worst case. */
  usd: number;
  calls: number;
  tokens: number;
  /** Held for sessions that are running, or whose worker died. */
  reservedUsd: number;
  /** Calls whose true cost is not known. With any, `usd` is not the bill. */
  unknownCalls: number;
}

export const spendFields = [...fieldsOf(""), ...fieldsOf(heldSuffix), "unknownCalls"];

export function spendIn(totals: Row): Spend {
  const { micros, calls, tokens } = amountAt(totals);
  return {
    usd: micros / 1e6,
    calls,
    tokens,
    reservedUsd: amountAt(totals, heldSuffix).micros / 1e6,
    unknownCalls: totals.unknownCalls ?? 0,
  };
}

/** From one listing. A running session's last few calls are still within `reservedUsd`. */
export function readSpend(store: Store, plan: Pick<Plan, "id">): Promise<Spend> {
  return spendUnder(store, sweepPrefix(plan.id, "spend"));
}

/** What all sweeps have drawn from a pool on its present day. */
export function readPoolSpend(store: Store, pool: NonNullable<Budget["pool"]>): Promise<Spend> {
  return spendUnder(store, poolScope(pool).prefix);
}

async function spendUnder(store: Store, prefix: string): Promise<Spend> {
  const entries = await listEntries(store, prefix);
  return spendIn(totalOf(entries.map((entry) => rowOf(entry))));
}
