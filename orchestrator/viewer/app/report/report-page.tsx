import type { ComponentChildren } from "preact";
import type { ReportView, TrendView } from "../../report-view.ts";
import { CostAgainstScore } from "../charts/cost.tsx";
import { Forest } from "../charts/forest.tsx";
import { HeatMap } from "../charts/heat-map.tsx";
import { Trend } from "../charts/trend.tsx";
import { Badge, Facts, Section, Title } from "../parts.tsx";
import { Blocks } from "./blocks.tsx";
import { Checks } from "./checks.tsx";

interface Props {
  report: ReportView;
  trend?: TrendView;
  /** Controls for the differences. */
  children?: ComponentChildren;
}

export function ReportPage({ report, trend, children }: Props) {
  const { tables, cautions } = report;
  return (
    <>
      <Title text={report.title}>{report.scripted && <Badge text="scripted" />}</Title>
      <p class="finding">{report.finding}</p>
      {cautions.length > 0 && (
        <ul class="notice" aria-label="Cautions">
          {cautions.map((caution) => (
            <li>{caution}</li>
          ))}
        </ul>
      )}
      {report.comparisons.length > 0 && <Forest report={report}>{children}</Forest>}
      <div class="columns">
        <HeatMap report={report} />
        {report.diagnostics.length > 0 && <CostAgainstScore report={report} />}
      </div>
      {trend && trend.length > 1 && <Trend trend={trend} />}
      <Section title="The figures">
        <Blocks blocks={tables.scores} of={report} />
        <Blocks blocks={tables.diagnostics} of={report} />
      </Section>
      <Section title="What is not known">
        <Blocks blocks={tables.sessions} of={report} />
      </Section>
      <Checks report={report} />
      <Section title="Scope">
        <Facts facts={report.scope} />
      </Section>
    </>
  );
}
