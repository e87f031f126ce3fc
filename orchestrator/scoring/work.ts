import { isJudge } from "../../graders/judge-model.ts";
import type { Plan } from "../plan/plan.ts";
import type { Store } from "../store/store.ts";
import type { Receipt } from "../sweep/receipt.ts";
import { versionOf } from "./grade-session.ts";
import { type DefinedCheck, type GradedCase, gradedCases, readGrading } from "./grading.ts";
import { isMoot, sessionOf } from "./rules.ts";
import { type HeldVerdict, type StoredVerdicts, storedVerdicts } from "./stored-verdicts.ts";

/** A session, and those of its checks that have no settled verdict. Judges come last. */
export interface Work {
  receipt: Receipt;
  evidence: string;
  task: GradedCase;
  checks: DefinedCheck[];
}

function isSettled(verdict: HeldVerdict | undefined, check: DefinedCheck): boolean {
  return verdict !== undefined && !verdict.retry && verdict.version >= versionOf(check);
}

export async function workFinder(
  store: Store,
  plan: Plan,
): Promise<{ workOn(receipt: Receipt): Work[]; stored: StoredVerdicts }> {
  const [grading, stored] = await Promise.all([
    readGrading(store, plan),
    storedVerdicts(store, plan.id, "outline"),
  ]);
  const cases = gradedCases(plan, grading);
  const workOn = (receipt: Receipt): Work[] => {
    const task = cases.get(receipt.case);
    const evidence = receipt.evidence?.sha256;
    if (!task || !evidence || !["completed", "curtailed"].includes(receipt.status)) return [];
    const find = ({ definition }: DefinedCheck) => stored.find(evidence, definition);
    const checks = task.checks.filter((defined) => {
      if (isSettled(find(defined), defined)) return false;
      return !isMoot(task, sessionOf(plan, receipt), defined, find);
    });
    checks.sort((a, b) => Number(isJudge(a.check.type)) - Number(isJudge(b.check.type)));
    return checks.length > 0 ? [{ receipt, evidence, task, checks }] : [];
  };
  return { workOn, stored };
}
