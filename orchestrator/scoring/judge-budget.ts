import type { Plan } from "../plan/plan.ts";
import { hashOf } from "../store/hash.ts";
import { refuseSecondRun } from "../sweep/control.ts";
import { type BudgetOptions, budgetWith } from "../sweep/run.ts";
import { readState, writeState } from "../sweep/state.ts";
import type { Yard } from "../sweep/yard.ts";

/** Judges spend from the sweep's own budget, so they need its counters and its cap. */
export async function openJudgeBudget(
  yard: Yard,
  plan: Plan,
  options: BudgetOptions & { force?: boolean },
): Promise<void> {
  if (!options.force) await refuseSecondRun(yard, plan);
  await yard.gateway.claim(plan, { fleet: yard.board.fleet, force: options.force });
  const state = await readState(yard.store, plan.id);
  const budget = budgetWith(state?.launch.budget ?? plan.budget, options);
  // Part of the sweep may have been paid for without this Redis.
  await yard.gateway.loadBudget(plan, budget, { rebuild: true });
  if (state && hashOf(budget) !== hashOf(state.launch.budget)) {
    await writeState(yard.store, plan.id, { ...state, launch: { ...state.launch, budget } });
  }
}
