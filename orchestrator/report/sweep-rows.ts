import type { Grade } from "../../graders/verdict.ts";
import { type Cell, cellAt, type Plan } from "../plan/plan.ts";
import type { GradedCase } from "../scoring/grading.ts";
import { type CheckVerdict, readVerdicts } from "../scoring/verdicts.ts";
import { isGraded, type Row } from "../stats/rows.ts";
import type { Store } from "../store/store.ts";
import type { Check } from "../suite/suite.ts";
import { countedAttempts } from "../sweep/counted.ts";
import { readReceipts } from "../sweep/read.ts";
import type { Receipt } from "../sweep/receipt.ts";

/** All that a report needs of a stored sweep. */
export interface SweepRows {
  plan: Plan;
  /** Every attempt. */
  receipts: Receipt[];
  /** The attempt that counts, for each cell that has one. */
  counted: Receipt[];
  /** The checks in force, by case. */
  cases: Map<string, GradedCase>;
  /** By the id of each completed or curtailed receipt in `counted`. */
  verdicts: Map<string, CheckVerdict[]>;
  /** Every check of every planned cell, by model, arm, case and rep. */
  rows: Row[];
}

function gradeWithoutVerdict(check: Check, cell: Cell, receipt: Receipt | undefined): Grade {
  if (check.arms && !check.arms.includes(cell.arm.name)) {
    return { verdict: "n/a", reason: "It does not apply to this arm." };
  }
  if (receipt?.status === "invalid") {
    return { verdict: "unknown", reason: `The session is invalid. ${receipt.reason ?? ""}`.trim() };
  }
  return { verdict: "unknown", reason: receipt ? "Not scored yet." : "No attempt counts." };
}

type Facts = Pick<Row, "case" | "family" | "split" | "arm" | "model" | "rep"> & {
  status: Receipt["status"] | "missing";
};

/** What names a session, or the cell that lacks one. */
export function factsOf(cell: Cell, receipt: Receipt | undefined): Facts {
  return {
    case: cell.case.id,
    family: cell.case.family,
    split: cell.case.split,
    arm: cell.arm.name,
    model: cell.model.name,
    rep: cell.rep,
    status: receipt?.status ?? "missing",
  };
}

function rowOf(cell: Cell, receipt: Receipt | undefined, check: Check, grade?: Grade): Row {
  const { verdict, reason, dimensions } = grade ?? gradeWithoutVerdict(check, cell, receipt);
  const facts = factsOf(cell, receipt);
  // In Node 20, a literal that starts with a spread gets a shape of its own each time, and
  // thousands of shapes make every statistic several times slower.
  return {
    case: facts.case,
    family: facts.family,
    split: facts.split,
    arm: facts.arm,
    model: facts.model,
    rep: facts.rep,
    status: facts.status,
    check: check.name,
    axis: check.axis,
    weight: check.weight,
    verdict,
    reason,
    critical: check.critical,
    preparation: cell.arm.prepare && String(cell.rep),
    session: receipt?.id,
    dimensions,
  };
}

function cellsInReadingOrder(plan: Plan): Cell[] {
  const { arms, cases } = plan;
  return plan.cells
    .map((cell, number) => {
      const group = (cell[2] * arms.length + cell[1]) * cases.length + cell[0];
      return { number, group, rep: cell[3] };
    })
    .sort((a, b) => a.group - b.group || a.rep - b.rep)
    .map(({ number }) => cellAt(plan, number));
}

export async function readSweepRows(store: Store, plan: Plan): Promise<SweepRows> {
  const [receipts, { cases, verdictsOf }] = await Promise.all([
    readReceipts(store, plan),
    readVerdicts(store, plan),
  ]);
  const counted = countedAttempts(plan, receipts);
  const graded = counted.filter(({ status }) => isGraded(status));
  const verdicts = new Map(graded.map((receipt) => [receipt.id, verdictsOf(receipt)]));
  const byCell = new Map(counted.map((receipt) => [receipt.cell, receipt]));
  const rows: Row[] = [];
  for (const cell of cellsInReadingOrder(plan)) {
    const receipt = byCell.get(cell.number);
    const checks: { check: Check; grade?: Grade }[] =
      (receipt && verdicts.get(receipt.id)) ?? cases.get(cell.case.id)?.checks ?? [];
    for (const { check, grade } of checks) rows.push(rowOf(cell, receipt, check, grade));
  }
  return { plan, receipts, counted, cases, verdicts, rows };
}
