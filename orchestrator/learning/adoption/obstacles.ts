import { counted } from "../../../graders/counted.ts";
import { changesBetween, inputsOf } from "../../report/changes.ts";
import { isScripted } from "../../report/scope.ts";
import type { SweepRows } from "../../report/sweep-rows.ts";
import { gradedCase } from "../../scoring/grading.ts";
import { listed } from "../../stats/figures.ts";
import { gate } from "../../stats/gate.ts";
import { countOf, distinct } from "../../stats/lists.ts";
import { isGraded } from "../../stats/rows.ts";
import type { Suite, Waiver } from "../../suite/suite.ts";
import type { Trust } from "../review/trust.ts";
import { type Decision, evidenceDigest } from "./decision.ts";
import { guidanceDigest, type Revision } from "./revisions.ts";

/** A reason not to activate. Each kind can be waived, on the record. */
export type Obstacle = Omit<Waiver, "reason">;

export interface Grounds {
  sweep: SweepRows;
  decision: Pick<Decision, "arm" | "models" | "evidence"> & { at?: string };
  /** The sweep's graders. */
  trust: Trust[];
  /** The scope's latest revision. */
  latest?: Revision;
  /** The suite as it stands now. */
  suite?: Suite;
  now?: number;
}

const freshDays = 30;

function editsSince(sweep: SweepRows, suite: Suite, arm: string): string[] {
  const liveJudge = [...sweep.cases.values()].some((task) => task.liveJudge);
  const grading = { judge: suite.judge, liveJudge };
  const cases = new Map(suite.cases.map((task) => [task.id, gradedCase(task, grading)]));
  const edited = { ...sweep, cases, plan: { ...sweep.plan, cases: suite.cases } };
  const edits = changesBetween(inputsOf(sweep), inputsOf(edited)).map(({ text }) => text);
  const [was, is] = [sweep.plan, suite].map(({ arms }) => arms.find(({ name }) => name === arm));
  const isKept = is?.current || guidanceDigest(was ?? {}) === guidanceDigest(is ?? {});
  return isKept ? edits : [...edits, `Arms changed: ${arm}.`];
}

function staleness({ sweep, decision, latest, suite, now = Date.now() }: Grounds): string[] {
  const { plan, counted: receipts } = sweep;
  const found = suite ? editsSince(sweep, suite, decision.arm) : [];
  if (decision.evidence !== evidenceDigest(sweep)) {
    found.push("Its sessions or verdicts have changed since the decision.");
  }
  if (latest && decision.at && latest.at > decision.at) {
    found.push(`The decision was made before revision ${latest.number}.`);
  }
  const baseline = plan.arms.find(({ name }) => name === plan.baseline) ?? {};
  if (latest && guidanceDigest(latest.active.arm) !== guidanceDigest(baseline)) {
    found.push(`Its baseline, ${plan.baseline}, is not the guidance of revision ${latest.number}.`);
  }
  const old = countOf(receipts, (one) => now - Date.parse(one.startedAt) > freshDays * 86_400_000);
  if (old > 0) found.push(`It rests on ${counted(old, "session")} over ${freshDays} days old.`);
  return found;
}

function gateFindings({ plan, rows }: SweepRows, arm: string): string[] {
  // An earlier sweep's scores say nothing of this arm against the baseline that it would replace.
  const rules = { ...plan.gate, against: undefined, arms: [arm], holdsUp: true };
  if (!rows.some((row) => row.arm === arm)) return [`${arm} ran no case on these models.`];
  const baseline = rows.some((row) => row.arm === plan.baseline) ? plan.baseline : undefined;
  return gate({ rows, baseline }, rules)
    .rules.filter(({ outcome }) => outcome !== "pass")
    .map(({ model, rule, outcome, reason }) => `${model}, ${rule}: ${outcome}. ${reason}`);
}

export function obstaclesTo(grounds: Grounds): Obstacle[] {
  const { sweep, decision, trust } = grounds;
  const { arm, models } = decision;
  const plan = { ...sweep.plan, models: sweep.plan.models.filter((m) => models.includes(m.name)) };
  const rows = sweep.rows.filter(
    (row) => models.includes(row.model) && [arm, plan.baseline].includes(row.arm),
  );
  const deciding = rows.filter((row) => row.axis !== "indicator" || row.critical);
  const gaps = countOf(deciding, (row) => !isGraded(row.status) || row.verdict === "unknown");
  const names = new Set(deciding.map(({ check }) => check));
  const doubted = trust
    .filter(({ judged, standing }) => judged && standing !== "trusted")
    .flatMap(({ checks }) => checks.filter((check) => names.has(check)));

  const findings: Record<Obstacle["kind"], (string | false)[]> = {
    scripted: [isScripted({ plan }) && "Scripts played the sessions, and no model."],
    stale: staleness(grounds),
    incomplete: [gaps > 0 && `It has ${counted(gaps, "unknown verdict")} in the two arms.`],
    gate: gateFindings({ ...sweep, rows }, arm),
    "no-holdout": [!rows.some(({ split }) => split === "holdout") && "It has no holdout case."],
    "no-hypothesis": [plan.hypothesis?.arm !== arm && `It ran with no hypothesis about ${arm}.`],
    untrusted: [
      doubted.length > 0 && `These judges are not trusted: ${listed(distinct(doubted))}.`,
    ],
  };
  return Object.entries(findings).flatMap(([kind, all]) => {
    const finding = all.filter(Boolean).join(" ");
    return finding ? { kind: kind as Obstacle["kind"], finding } : [];
  });
}
