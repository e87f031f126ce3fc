import { isJudge } from "../../../graders/judge-model.ts";
import type { Grade } from "../../../graders/verdict.ts";
import type { SweepRows } from "../../report/sweep-rows.ts";
import type { DefinedCheck } from "../../scoring/grading.ts";
import { hashOf } from "../../store/hash.ts";
import type { Check } from "../../suite/suite.ts";
import type { Receipt } from "../../sweep/receipt.ts";

/** What one grader made of one session, before any rule overrode it. */
export interface Judgement {
  grader: string;
  judged: boolean;
  receipt: Receipt;
  check: Check;
  grade: Grade;
}

/** Unlike a check's definition it leaves out the fixture: one rubric on many cases is one grader. */
function graderOf({ check, options }: DefinedCheck, version: number | undefined): string {
  return hashOf({ type: check.type, options, inputs: check.inputs, version }).slice(0, 12);
}

export function judgementsOf({ counted, cases, verdicts }: SweepRows): Judgement[] {
  const graders = new Map<string, string>();
  return counted.flatMap((receipt) =>
    (verdicts.get(receipt.id) ?? []).flatMap(({ check, definition, version, ...given }, place) => {
      const defined = cases.get(receipt.case)?.checks[place];
      const grade = given.overriddenBy ? given.own : given.grade;
      if (!defined || !grade || !receipt.evidence) return [];
      const grader = graders.get(definition + version) ?? graderOf(defined, version);
      graders.set(definition + version, grader);
      return { grader, judged: isJudge(check.type), receipt, check, grade };
    }),
  );
}
