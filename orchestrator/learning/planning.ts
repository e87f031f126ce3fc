import { makePlan } from "../plan/make-plan.ts";
import type { Plan } from "../plan/plan.ts";
import type { Store } from "../store/store.ts";
import type { Suite } from "../suite/suite.ts";
import { hypothesisFor } from "./adoption/hypothesis.ts";
import { pinCurrent } from "./adoption/revisions.ts";

/** A plan, with each `@current` arm pinned and the named hypothesis frozen in. */
export async function planWithStore(
  store: Store,
  suite: Suite,
  run: Pick<Plan, "id" | "rehearse" | "sandbox"> & { hypothesis?: string },
): Promise<Plan> {
  const name = run.hypothesis;
  const hypothesis = name === undefined ? undefined : await hypothesisFor(store, name, suite);
  return makePlan(await pinCurrent(store, suite), { ...run, hypothesis });
}
