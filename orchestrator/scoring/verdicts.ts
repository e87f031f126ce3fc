import type { Grade } from "../../graders/verdict.ts";
import type { Plan } from "../plan/plan.ts";
import type { Store } from "../store/store.ts";
import type { Receipt } from "../sweep/receipt.ts";
import { gradedCases, readGrading } from "./grading.ts";
import { applyRules, type CheckVerdict, sessionOf } from "./rules.ts";
import { type Detail, storedVerdicts } from "./stored-verdicts.ts";

// Reports start from here, so nothing that this file imports may load a check type.

export type { CheckVerdict };

const noEvidence: Grade = { verdict: "unknown", reason: "The session left no evidence." };

/** By receipt id: each check in force, in the case's order, with the grade that counts. */
export async function readVerdicts(
  store: Store,
  plan: Plan,
  receipts: readonly Receipt[],
  detail?: Detail,
): Promise<Map<string, CheckVerdict[]>> {
  const [grading, stored] = await Promise.all([
    readGrading(store, plan),
    storedVerdicts(store, plan.id, detail),
  ]);
  const cases = gradedCases(plan, grading);
  const verdictsOf = (receipt: Receipt): CheckVerdict[] => {
    const task = cases.get(receipt.case);
    if (!task) return [];
    return applyRules(task, sessionOf(plan, receipt), plan.onCurtailed, ({ definition }) =>
      receipt.evidence ? stored.find(receipt.evidence.sha256, definition) : { grade: noEvidence },
    );
  };
  return new Map(receipts.map((receipt) => [receipt.id, verdictsOf(receipt)]));
}
