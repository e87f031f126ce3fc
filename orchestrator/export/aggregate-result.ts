import type { SweepRows } from "../report/sweep-rows.ts";
import { groupBy, groups, meanOf } from "../stats/lists.ts";
import { isKnown, isScored, keyOf, type Row } from "../stats/rows.ts";
import { scoreOf } from "../stats/score.ts";
import { type Details, mockTerms } from "../suite/formats/plugin-eval/details.ts";
import type { Case } from "../suite/suite.ts";
import type { Receipt } from "../sweep/receipt.ts";
import type { SweepStatus } from "../sweep/status.ts";

// The document that `claude plugin eval` writes. Where nothing was measured it has null, never 0.

const partialReasons: Partial<Record<SweepStatus["phase"], string>> = {
  "out-of-budget": "cost_ceiling",
  halted: "auth_failed",
};

function knownMean(values: (number | null | undefined)[]): number | null {
  const known = values.filter((value) => typeof value === "number");
  return known.length > 0 ? meanOf(known, (value) => value) : null;
}

function passedOf(rows: Row[]): boolean | null {
  if (rows.some(({ verdict }) => verdict === "fail")) return false;
  return rows.length > 0 && rows.every(isKnown) ? true : null;
}

function abortOf(rows: Row[]) {
  const row = rows.find(({ check, verdict }) => check === mockTerms && verdict === "fail");
  const [, server, tool, reason] = /^(.*?)\/(.*?): (.*)$/s.exec(row?.reason ?? "") ?? [];
  return server && { server: server.replace(/^plugin_[^_]+_/, ""), tool, reason };
}

function runOf(rows: Row[], receipt: Receipt | undefined, { verdicts }: SweepRows) {
  const graded = rows.filter(({ check, verdict }) => check !== mockTerms && verdict !== "n/a");
  const stored = verdicts.get(receipt?.id ?? "") ?? [];
  const graders = graded.map((row) => {
    const votes = stored.find(({ check }) => check.name === row.check)?.grade?.votes;
    return {
      name: row.check,
      passed: passedOf([row]),
      weight: row.weight,
      explanation: row.reason,
      withOnly: row.axis === "indicator",
      scored: isScored(row) && isKnown(row),
      judgeVotes: votes?.map(({ verdict }) => verdict === "pass"),
    };
  });
  const scored = graded.filter(isScored);
  const isPending = stored.some(({ retry, grade }) => retry || !grade);
  return {
    score: scoreOf(scored),
    passed: passedOf(scored),
    turns: receipt?.calls ?? 0,
    costUsd: receipt?.costUsd ?? null,
    durationSeconds: Math.round((receipt?.durationMs ?? 0) / 1000),
    startedAt: receipt?.startedAt ?? null,
    error: receipt?.status === "completed" ? null : (receipt?.reason ?? "No attempt counts."),
    tracePath: receipt?.evidence?.key ?? null,
    skippedPaidGraders: isPending,
    aborted: abortOf(rows),
    graders,
  };
}

function armOf(rows: Row[], receipts: Map<string, Receipt>, sweep: SweepRows) {
  const runs = groups(rows, ({ rep }) => rep).map((ofRun) =>
    runOf(ofRun, receipts.get(ofRun[0].session ?? ""), sweep),
  );
  const passRate = knownMean(runs.map(({ passed }) => (passed === null ? null : Number(passed))));
  return { runs, score: scoreOf(rows.filter(isScored)), passRate };
}

function casesOf(sweep: SweepRows, details: Details) {
  const receipts = new Map(sweep.counted.map((receipt) => [receipt.id, receipt]));
  const byCase = groupBy(sweep.rows, (row) => keyOf(row.case, row.model));
  const caseOf = ({ id, stage }: Case, model: string, rows: Row[]) => {
    const byArm = groupBy(rows, ({ arm }) => arm === "without");
    const tested = armOf(byArm.get(false) ?? [], receipts, sweep);
    const bare = byArm.has(true) ? armOf(byArm.get(true) ?? [], receipts, sweep) : undefined;
    const isComparable = typeof tested.score === "number" && typeof bare?.score === "number";
    return {
      name: id,
      model,
      ...details.cases[id],
      promptMarkdown: stage.turns[0],
      runsPerCase: tested.runs.length,
      timeoutSeconds: stage.limits.timeoutMs / 1000,
      maxTurns: stage.limits.maxTurns,
      arms: { with: tested.runs, without: bare?.runs },
      aggregates: {
        score: tested.score,
        passRate: tested.passRate,
        scoreWithout: bare?.score,
        passRateWithout: bare?.passRate,
        delta: isComparable ? Number(tested.score) - Number(bare.score) : undefined,
      },
    };
  };
  return sweep.plan.cases.flatMap((task) =>
    sweep.plan.models.flatMap(({ name }) => {
      const rows = byCase.get(keyOf(task.id, name));
      return rows ? [caseOf(task, name, rows)] : [];
    }),
  );
}

export function aggregateResult(
  sweep: SweepRows,
  details: Details,
  status: Pick<SweepStatus, "phase" | "spend" | "scripted">,
  concurrency: number | undefined,
) {
  const { plan, receipts } = sweep;
  const cases = casesOf(sweep, details);
  const all = cases.map(({ aggregates }) => aggregates);
  const threshold = plan.gate?.minCaseScore ?? 1;
  const partial = status.phase !== "finished";
  return {
    schemaVersion: 1,
    sweep: plan.id,
    scripted: status.scripted,
    claudeVersion: receipts.find(({ versions }) => versions.host)?.versions.host ?? null,
    startedAt: plan.createdAt,
    durationSeconds: Math.round((Date.now() - Date.parse(plan.createdAt)) / 1000),
    costUsd: status.spend.unknownCalls > 0 ? null : status.spend.usd,
    partial,
    partialReason: partial ? (partialReasons[status.phase] ?? "interrupted") : undefined,
    suite: {
      root: details.root,
      ablation: plan.arms.some(({ name }) => name === "without") ? "with-without" : "none",
      threshold,
      concurrency,
      plugins: details.plugins,
      judgeModel: plan.judge,
    },
    cases,
    aggregates: {
      casesTotal: cases.length,
      casesPassed: all.filter(({ score }) => score !== null && score >= threshold).length,
      overallScore: knownMean(all.map(({ score }) => score)),
      overallPassRate: knownMean(all.map(({ passRate }) => passRate)),
      meanDelta: knownMean(all.map(({ delta }) => delta)) ?? undefined,
    },
  };
}
