import type { Plan } from "../plan/plan.ts";
import type { Store } from "../store/store.ts";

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

export async function readSpend(_store: Store, _plan: Plan): Promise<Spend> {
  return { usd: 0, calls: 0, tokens: 0, reservedUsd: 0, unknownCalls: 0 };
}
