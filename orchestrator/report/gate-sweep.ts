import { exitCodes } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import { type GateResult, gate } from "../stats/gate.ts";
import type { GateRules } from "../stats/gate-rules.ts";
import type { Store } from "../store/store.ts";
import { readPlan } from "../sweep/read.ts";
import { cautionsOfSweep } from "./cautions.ts";
import { changesBetween, describeChanges, inputsOf, spoilsComparison } from "./changes.ts";
import { renderBlocks } from "./document.ts";
import { readSweepRows } from "./sweep-rows.ts";

export const gateExitCodes = {
  pass: exitCodes.done,
  fail: exitCodes.failed,
  insufficient: exitCodes.incomplete,
} as const;

export async function gateSweep(
  store: Store,
  plan: Plan,
  rules: GateRules,
  baseline = plan.baseline,
): Promise<GateResult> {
  const sweep = await readSweepRows(store, plan);
  const before =
    rules.against && (await readSweepRows(store, await readPlan(store, rules.against)));
  const changes = before ? changesBetween(inputsOf(before), inputsOf(sweep)) : [];
  const earlier = {
    rows: before ? before.rows : [],
    comparable: !changes.some(spoilsComparison),
  };
  const result = gate({ rows: sweep.rows, baseline, earlier }, rules);
  return {
    ...result,
    notes: [...cautionsOfSweep(sweep), ...describeChanges(rules.against, changes)],
  };
}

const titles = {
  pass: "The gate passes.",
  fail: "The gate fails.",
  insufficient: "The evidence is insufficient: the gate neither passes nor fails.",
};

export function renderGate(result: GateResult, format: "text" | "md" = "text"): string {
  const rules = result.rules.map(
    ({ outcome, model, arm, rule, reason }) =>
      `${outcome.toUpperCase()}: ${arm} with ${model}: ${rule}. ${reason}`,
  );
  return renderBlocks(
    [{ title: titles[result.outcome] }, { list: rules }, { list: result.notes }],
    format,
  );
}
