import { trustSection } from "../learning/review/trust-table.ts";
import type { Plan } from "../plan/plan.ts";
import { type Facet, overviewable } from "../stats/arms.ts";
import { distinct } from "../stats/lists.ts";
import type { Store } from "../store/store.ts";
import { renderBlocks } from "./document.ts";
import * as evidence from "./evidence-sections.ts";
import { type Report, reportOnSweep } from "./report.ts";
import { scopeLines } from "./scope.ts";
import * as scores from "./score-sections.ts";

const mostOverviewRows = 40;

/** The facets that split the cases into a few parts. */
function overviewFacets({ scope }: Report): Facet[] {
  return overviewable.filter((facet) => {
    const parts = distinct(scope.cases.map((task) => task[facet])).length;
    return parts > 1 && parts * scope.models.length <= mostOverviewRows;
  });
}

export function renderReport(report: Report, format: "text" | "md", by: Facet[] = []): string {
  const overviews = overviewFacets(report).filter((facet) => !by.includes(facet));
  return renderBlocks(
    [
      { title: report.title },
      { paragraph: report.finding },
      { list: report.cautions },
      ...scores.scoreSection(report),
      ...scores.comparisonSection(report),
      ...scores.earlierSection(report),
      ...evidence.sessionSection(report),
      ...overviews.flatMap((facet) => scores.overviewSection(report, facet)),
      ...by.flatMap((facet) => scores.detailSection(report, facet)),
      ...scores.viewSection(report),
      ...evidence.exactTestSection(report),
      ...evidence.flagSection(report),
      ...trustSection(
        "Trust in judged checks",
        report.trust.filter(({ standing }) => standing !== "unmeasured"),
      ),
      ...evidence.dimensionSection(report),
      ...evidence.diagnosticSection(report),
      { heading: "Scope" },
      { list: scopeLines(report.scope).map(([label, value]) => `${label}: ${value}`) },
    ],
    format,
  );
}

/** The report that closes a run. */
export async function textReport(store: Store, plan: Plan): Promise<string> {
  return renderReport(
    await reportOnSweep(store, plan, { facets: [], withoutSessions: true }),
    "text",
  );
}
