import type { Grade } from "../../graders/verdict.ts";
import type { Plan } from "../plan/plan.ts";
import type { Store } from "../store/store.ts";
import type { Receipt } from "../sweep/receipt.ts";
import { type GradedCase, gradedCases, readGrading } from "./grading.ts";
import { applyRules, type CheckVerdict, sessionOf } from "./rules.ts";
import { type Detail, storedVerdicts } from "./stored-verdicts.ts";

// Reports start from here, so nothing that this file imports may load a check type.

export type { CheckVerdict };

const noEvidence: Grade = { verdict: "unknown", reason: "The session left no evidence." };

export interface Verdicts {
  /** The checks in force, by case. */
  cases: Map<string, GradedCase>;
  /** Each check in force, in the case's order, with the grade that counts. */
  verdictsOf(receipt: Receipt): CheckVerdict[];
}

export async function readVerdicts(store: Store, plan: Plan, detail?: Detail): Promise<Verdicts> {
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
  return { cases, verdictsOf };
}
