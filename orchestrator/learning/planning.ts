import { makePlan } from "../plan/make-plan.ts";
import type { Plan } from "../plan/plan.ts";
import type { Store } from "../store/store.ts";
import type { Suite } from "../suite/suite.ts";
import { findReusable, type Reusable } from "../sweep/reuse.ts";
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

/** A session of the hypothesis's arm that ran before it was stated is no test of it. */
export async function reusableFor(store: Store, plan: Plan, from: string): Promise<Reusable> {
  const reusable = await findReusable(store, plan, from);
  const { arm, at = "" } = plan.hypothesis ?? {};
  const receipts = reusable.receipts.filter((one) => one.arm !== arm || one.startedAt > at);
  return { ...reusable, receipts };
}
