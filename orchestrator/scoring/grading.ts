import * as z from "zod";
import { isJudge } from "../../graders/judge-model.ts";
import type { Plan } from "../plan/plan.ts";
import { hashOf } from "../store/hash.ts";
import { sweepPrefix } from "../store/layout.ts";
import { appendRecord, lastRecord } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { type Case, type Check, caseSchema } from "../suite/suite.ts";

export const gradingSchema = z.object({
  format: z.literal(1),
  createdAt: z.iso.datetime(),
  /** The model for `judge` checks that name none. */
  judge: z.string().optional(),
  /** A real judge was asked for, although the sessions are scripted. */
  liveJudge: z.boolean(),
  cases: z.array(caseSchema.pick({ id: true, checks: true, scripts: true })),
});

/** The checks in force for a sweep. */
export type Grading = z.infer<typeof gradingSchema>;

/** The plan's checks, unless `score` has since been given others. */
export async function readGrading(store: Store, plan: Plan): Promise<Grading> {
  const stored = await lastRecord(store, sweepPrefix(plan.id, "gradings"), gradingSchema);
  if (stored) return stored;
  const { createdAt, judge, cases } = plan;
  return { format: 1, createdAt, judge, liveJudge: false, cases };
}

export function writeGrading(store: Store, plan: Plan, grading: Grading): Promise<void> {
  return appendRecord(store, sweepPrefix(plan.id, "gradings"), grading);
}

export interface DefinedCheck {
  check: Check;
  /** The check's options, with the sweep's judge where it names none. */
  options: Check["options"];
  /** Of all that decides a grade, so that a new name, weight or axis re-grades nothing. */
  definition: string;
}

/** A case, with the checks in force. */
export interface GradedCase extends Pick<Case, "stage" | "scripts"> {
  checks: DefinedCheck[];
  liveJudge: boolean;
}

export function gradedCase(task: Case, grading: Pick<Grading, "judge" | "liveJudge">): GradedCase {
  const checks = task.checks.map((check) => {
    const { type, inputs } = check;
    const options = isJudge(type) ? { model: grading.judge, ...check.options } : check.options;
    const definition = hashOf({ type, options, inputs, fixture: task.stage.fixture.tree });
    return { check, options, definition };
  });
  return { stage: task.stage, scripts: task.scripts, checks, liveJudge: grading.liveJudge };
}

export function gradedCases(plan: Plan, grading: Grading): Map<string, GradedCase> {
  const inForce = new Map(grading.cases.map((task) => [task.id, task]));
  return new Map(
    plan.cases.map((task) => [task.id, gradedCase({ ...task, ...inForce.get(task.id) }, grading)]),
  );
}
