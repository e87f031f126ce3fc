import { trustSection } from "../learning/review/trust-table.ts";
import { spoilsComparison } from "../report/changes.ts";
import * as evidence from "../report/evidence-sections.ts";
import type { Report } from "../report/report.ts";
import { scopeLines } from "../report/scope.ts";
import * as scores from "../report/score-sections.ts";
import type { Trend } from "../report/trend.ts";
import { marksOf } from "../report/trend-command.ts";

export type ReportView = ReturnType<typeof reportView>;
export type TrendView = ReturnType<typeof trendView>;

/** Sweeps of one `era` can be compared, so only they are joined by a line. */
export function trendView({ sweeps }: Trend) {
  let era = 0;
  return sweeps.map((sweep) => {
    if (sweep.changes.some(spoilsComparison)) era++;
    return { ...sweep, era, marks: marksOf(sweep) };
  });
}

/** The tables are the text report's, so that the formats cannot disagree. */
export function reportView(report: Report) {
  const { title, finding, cautions, scope, baseline, comparisons, checks, diagnostics } = report;
  return {
    title,
    finding,
    cautions,
    scripted: scope.scripted === true,
    arms: scope.arms,
    models: scope.models.map(({ name }) => name),
    baseline,
    scores: report.scores,
    comparisons,
    checks,
    flagLabels: evidence.flagLabels,
    diagnostics,
    trend: report.trend && trendView(report.trend),
    scope: scopeLines(scope),
    tables: {
      scores: [
        ...scores.scoreSection(report),
        ...scores.comparisonSection(report),
        ...scores.earlierSection(report),
      ],
      sessions: evidence.sessionSection(report),
      checks: [
        ...evidence.exactTestSection(report),
        ...trustSection("Trust in judged checks", report.trust),
        ...scores.viewSection(report),
        ...evidence.dimensionSection(report),
      ],
      diagnostics: evidence.diagnosticSection(report),
    },
  };
}
