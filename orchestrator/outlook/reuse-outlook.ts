import { reusableFor } from "../learning/planning.ts";
import { cellAt, type Plan } from "../plan/plan.ts";
import { textTable } from "../report/document.ts";
import { versionOf } from "../scoring/grade-session.ts";
import { gradedCase } from "../scoring/grading.ts";
import { applyRules, sessionOf } from "../scoring/rules.ts";
import { storedVerdicts } from "../scoring/stored-verdicts.ts";
import { countOf, groups } from "../stats/lists.ts";
import { keyOf } from "../stats/rows.ts";
import type { Store } from "../store/store.ts";

const needs = ["session", "grading", "nothing"] as const;

export interface CellNeed {
  case: string;
  arm: string;
  model: string;
  rep: number;
  needs: (typeof needs)[number];
}

/** What `run --reuse` would have to do for each cell. */
export async function reuseOutlook(store: Store, plan: Plan, from: string) {
  const { receipts } = await reusableFor(store, plan, from);
  const stored = await storedVerdicts(store, from);
  const byCell = new Map(receipts.map((receipt) => [receipt.cell, receipt]));
  const grading = { judge: plan.judge, liveJudge: false };
  const graded = new Map(plan.cases.map((task) => [task, gradedCase(task, grading)]));
  const cells = plan.cells.map((_, number): CellNeed => {
    const cell = cellAt(plan, number);
    const names = { case: cell.case.id, arm: cell.arm.name, model: cell.model.name, rep: cell.rep };
    const [receipt, task] = [byCell.get(number), graded.get(cell.case)];
    if (!receipt || !task) return { ...names, needs: "session" };
    const verdicts = applyRules(task, sessionOf(plan, receipt), plan.onCurtailed, (defined) => {
      const held = stored.find(receipt.evidence?.sha256 ?? "", defined.definition);
      return held && held.version >= versionOf(defined) ? held : undefined;
    });
    const isGraded = verdicts.every(({ grade, retry }) => grade && !retry);
    return { ...names, needs: isGraded ? "nothing" : "grading" };
  });
  const count = (need: CellNeed["needs"]) => countOf(cells, (cell) => cell.needs === need);
  return {
    from,
    session: count("session"),
    grading: count("grading"),
    nothing: count("nothing"),
    cells,
  };
}

export function reuseText(outlook: Awaited<ReturnType<typeof reuseOutlook>>): string {
  const { from, session, grading, nothing, cells } = outlook;
  const rows = groups(cells, (cell) => keyOf(cell.case, cell.arm))
    .filter((alike) => alike.some((cell) => cell.needs !== "nothing"))
    .map((alike) => [
      alike[0].case,
      alike[0].arm,
      ...needs.map((need) => String(countOf(alike, (cell) => cell.needs === need))),
    ])
    .sort();
  const summary =
    `With --reuse ${from}, ${session} of the cells need a session, ` +
    `${grading} only grading, and ${nothing} nothing.`;
  return rows.length > 0
    ? `${summary}\n${textTable([["case", "arm", ...needs], ...rows])}`
    : summary;
}
