import { isJudge } from "../../graders/judge-model.ts";
import type { Plan } from "../plan/plan.ts";
import type { Store } from "../store/store.ts";
import type { Receipt } from "../sweep/receipt.ts";
import { versionOf } from "./grade-session.ts";
import { type DefinedCheck, type GradedCase, gradedCases, readGrading } from "./grading.ts";
import { isMoot, sessionOf } from "./rules.ts";
import { type StoredVerdict, type StoredVerdicts, storedVerdicts } from "./stored-verdicts.ts";

/** A session, and those of its checks that have no settled verdict. Judges come last. */
export interface Work {
  receipt: Receipt;
  evidence: string;
  task: GradedCase;
  checks: DefinedCheck[];
}

function isSettled(verdict: StoredVerdict | undefined, check: DefinedCheck): boolean {
  return verdict !== undefined && !verdict.retry && verdict.version >= versionOf(check);
}

export async function findWork(
  store: Store,
  plan: Plan,
  receipts: readonly Receipt[],
): Promise<{ work: Work[]; stored: StoredVerdicts }> {
  const [grading, stored] = await Promise.all([
    readGrading(store, plan),
    storedVerdicts(store, plan.id),
  ]);
  const cases = gradedCases(plan, grading);
  const work = receipts.flatMap((receipt): Work[] => {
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
  });
  return { work, stored };
}
