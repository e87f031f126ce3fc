import type { Store } from "../store/store.ts";
import type { Suite } from "../suite/suite.ts";

export interface Estimate {
  /** Null when some model's earlier sessions have no known cost. */
  usd: number | null;
  /** The sessions' time, added up. Divide it by the concurrency. */
  sessionMs: number;
  /** How many earlier sessions it rests on. */
  basis: number;
}

export async function estimate(_store: Store, _suite: Suite): Promise<Estimate | undefined> {
  return undefined;
}
