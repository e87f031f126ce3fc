import { isJudge } from "../../graders/judge-model.ts";
import type { Grade } from "../../graders/verdict.ts";
import type { Plan } from "../plan/plan.ts";
import { isScripted } from "../plan/scripted.ts";
import type { Check } from "../suite/suite.ts";
import type { Receipt } from "../sweep/receipt.ts";
import type { DefinedCheck, GradedCase } from "./grading.ts";
import type { StoredVerdict } from "./stored-verdicts.ts";

// All that turns a stored grade into the one that counts. It is applied on reading, so a change to
// `arms`, `requires` or an axis re-grades nothing.

export type Session = Pick<Receipt, "arm" | "status"> & {
  /** A script played it, and no model. */
  scripted: boolean;
  script?: string;
};

export interface CheckVerdict {
  check: Check;
  /** The grade that counts. None until the session has been scored. */
  grade: Grade | undefined;
  /** With `version`, it names the grader that gave the grade. */
  definition: string;
  version?: number;
  /** The next `score` grades it again. */
  retry?: boolean;
  /** The check's own grade, where a rule overrode it, and that rule. */
  own?: Grade;
  overriddenBy?: "requires" | "idle" | "curtailed";
}

type Graded = Pick<StoredVerdict, "grade" | "idle" | "retry"> & { version?: number };

export function sessionOf(plan: Plan, receipt: Receipt): Session {
  const { arm, status, script } = receipt;
  return { arm, status, script, scripted: isScripted(plan, receipt) };
}

/** The grade of a check that is not to be run on this session. */
function gradeWithoutEvidence(task: GradedCase, check: Check, session: Session): Grade | undefined {
  if (check.arms && !check.arms.includes(session.arm)) {
    return { verdict: "n/a", reason: `It applies only to ${check.arms.join(", ")}.` };
  }
  if (!isJudge(check.type) || !session.scripted || task.liveJudge) return undefined;
  const script = task.scripts.find(({ name }) => name === session.script);
  if (!script || session.status !== "completed") {
    return { verdict: "unknown", reason: "Scripted: no judge was asked.", scripted: true };
  }
  return {
    verdict: script.fails.includes(check.name) ? "fail" : "pass",
    reason: `Scripted: no judge was asked. This is what the script ${script.name} declares.`,
    scripted: true,
  };
}

export function applyRules(
  task: GradedCase,
  session: Session,
  onCurtailed: Plan["onCurtailed"],
  find: (check: DefinedCheck) => Graded | undefined,
): CheckVerdict[] {
  let idle = false;
  const verdicts = task.checks.map((defined): CheckVerdict => {
    const { check, definition } = defined;
    const fixed = gradeWithoutEvidence(task, check, session);
    if (fixed) return { check, definition, grade: fixed };
    const stored = find(defined);
    idle ||= stored?.idle === true;
    const { grade, version, retry } = stored ?? {};
    return { check, definition, grade, version, retry };
  });

  const applying = verdicts.filter(({ check }) => check.arms?.includes(session.arm) ?? true);
  const work = idle ? applying.filter(({ check }) => testsTheWork(check)) : [];
  const undone = work.find(({ grade }) => grade?.verdict === "fail");
  const untested = work.find(({ grade }) => (grade?.verdict ?? "unknown") === "unknown");
  applyRequires(applying);
  for (const verdict of applying) {
    const own = verdict.grade?.verdict;
    const mayBeFree = verdict.check.axis === "score" && couldYetFail(verdict);
    if (mayBeFree && undone) {
      const reason = `The session changed nothing, and ${undone.check.name} failed.`;
      override(verdict, "idle", { verdict: "fail", reason });
    } else if (mayBeFree && untested) {
      const reason = `The session changed nothing, and ${untested.check.name} is unknown.`;
      override(verdict, "idle", { verdict: "unknown", reason });
      verdict.retry = untested.retry || !untested.grade;
    }
    const isCutShort = session.status === "curtailed" && own === "unknown" && !verdict.retry;
    if (isCutShort && onCurtailed === "fail") {
      const reason = "The session was curtailed, which this sweep counts as a fail.";
      override(verdict, "curtailed", { verdict: "fail", reason });
    }
  }
  return verdicts;
}

/** A judge is not paid for a grade that a failed requirement would override. */
export function isMoot(
  task: GradedCase,
  session: Session,
  { check }: DefinedCheck,
  find: (check: DefinedCheck) => Graded | undefined,
): boolean {
  if (gradeWithoutEvidence(task, check, session)) return true;
  if (!isJudge(check.type) || !check.requires) return false;
  const verdict = applyRules(task, session, "keep", find).find((one) => one.check === check);
  return verdict?.overriddenBy === "requires" && verdict.grade?.verdict === "fail";
}

function testsTheWork({ axis, type }: Check): boolean {
  return axis === "correctness" && (type === "command" || type === "tests");
}

function couldYetFail({ grade }: CheckVerdict): boolean {
  return grade?.verdict === "pass" || grade?.verdict === "n/a";
}

function applyRequires(verdicts: CheckVerdict[]): void {
  if (!verdicts.some(({ check }) => check.requires?.length)) return;
  const unvisited = new Set(verdicts);
  const settle = (verdict: CheckVerdict): CheckVerdict => {
    if (!unvisited.delete(verdict)) return verdict;
    const needed = verdicts.filter(({ check }) => verdict.check.requires?.includes(check.name));
    for (const { check, grade, retry } of needed.map(settle)) {
      if (verdict.grade?.verdict === "fail") break;
      const needs = grade?.verdict ?? "unknown";
      if (needs === "fail") {
        const reason = `It requires ${check.name}, which failed.`;
        override(verdict, "requires", { verdict: "fail", reason });
      } else if (needs === "unknown" && couldYetFail(verdict)) {
        const reason = `It requires ${check.name}, which is unknown.`;
        override(verdict, "requires", { verdict: "unknown", reason });
        verdict.retry = retry || !grade;
      }
    }
    return verdict;
  };
  verdicts.forEach(settle);
}

function override(verdict: CheckVerdict, rule: CheckVerdict["overriddenBy"], grade: Grade): void {
  verdict.own ??= verdict.grade;
  verdict.grade = { ...verdict.grade, ...grade };
  verdict.overriddenBy = rule;
}
