import type { Plan } from "../plan/plan.ts";
import { refuseSecondRun } from "../sweep/control.ts";
import { type BudgetOptions, budgetWith } from "../sweep/run.ts";
import { readState } from "../sweep/state.ts";
import type { Yard } from "../sweep/yard.ts";

/** Judges spend from the sweep's own budget, so they need its counters and its cap. */
export async function openJudgeBudget(
  yard: Yard,
  plan: Plan,
  options: BudgetOptions & { force?: boolean },
): Promise<void> {
  if (!options.force) await refuseSecondRun(yard, plan);
  const inForce = (await readState(yard.store, plan.id))?.launch.budget ?? plan.budget;
  await yard.gateway.loadBudget(plan, budgetWith(inForce, options));
}
