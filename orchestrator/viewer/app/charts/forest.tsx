import { axisX, axisY, dot, gridX, ruleX, ruleY, text } from "@observablehq/plot";
import type { ComponentChildren } from "preact";
import { useContext, useState } from "preact/hooks";
import { readingOf } from "../../../report/finding.ts";
import type { Comparison, Facet } from "../../../stats/arms.ts";
import { points, span } from "../../../stats/figures.ts";
import { groups } from "../../../stats/lists.ts";
import type { ReportView } from "../../report-view.ts";
import { Choice, Section } from "../parts.tsx";
import { Drill } from "../report/drill.tsx";
import { Chart } from "./chart.tsx";
import { facets } from "./heat-map.tsx";

interface Gap extends Pick<Comparison, "difference" | "low" | "high"> {
  panel: string;
  name: string;
  href?: string;
}

const rowHeight = 28;
const colours = {
  better: "var(--good)",
  worse: "var(--bad)",
  unclear: "var(--muted)",
  "no data": "none",
};

function Panel({ gaps, domain }: { gaps: Gap[]; domain: number[] }) {
  const colour = (gap: Gap) => colours[readingOf(gap)];
  const interval = ({ low, high }: Gap) => span(low, high, points);
  const inFull = (gap: Gap) => `${points(gap.difference)}  (${interval(gap)})`;
  const options = (width: number) => {
    const isNarrow = width < 560;
    const [marginLeft, marginRight] = isNarrow ? [96, 52] : [170, 180];
    const ticks = isNarrow ? 3 : 8;
    return {
      height: gaps.length * rowHeight + 28,
      marginTop: 0,
      marginBottom: 28,
      marginLeft,
      marginRight,
      x: { domain, label: null },
      y: { type: "band" as const, domain: gaps.map(({ name }) => name), label: null },
      marks: [
        gridX({ ticks }),
        axisX({
          ticks,
          tickSize: 0,
          tickFormat: (value: number) => points(value).replace(/\.0$/, ""),
        }),
        axisY({ tickSize: 0, textOverflow: "ellipsis", lineWidth: (marginLeft - 12) / 14 }),
        ruleX([0], { stroke: "var(--muted)" }),
        ruleY(gaps, { y: "name", x1: "low", x2: "high", stroke: colour, strokeWidth: 2.5 }),
        dot(gaps, {
          y: "name",
          x: "difference",
          r: 5,
          strokeWidth: 2,
          stroke: colour,
          fill: (gap: Gap) => (readingOf(gap) === "unclear" ? "var(--page)" : colour(gap)),
          title: (gap: Gap) => `${gap.name}: ${inFull(gap)}, ${readingOf(gap)}`,
        }),
        text(gaps, {
          y: "name",
          text: (gap: Gap) => (isNarrow ? points(gap.difference) : inFull(gap)),
          href: "href",
          frameAnchor: "right",
          dx: marginRight - 4,
        }),
      ],
    };
  };
  return <Chart label={`Differences: ${gaps[0]?.panel}`} data={[gaps, domain]} options={options} />;
}

export function Forest({ report, children }: { report: ReportView; children: ComponentChildren }) {
  const drill = useContext(Drill);
  const [facet, setFacet] = useState<Facet | "arm">("arm");
  const gaps = report.comparisons.flatMap(({ model, arm, baseline, slices, ...whole }): Gap[] => {
    const filter = { model, arm: [baseline, arm] };
    if (facet === "arm") return [{ ...whole, panel: model, name: arm, href: drill(filter) }];
    return slices
      .filter((slice) => slice.facet === facet)
      .map((slice) => ({
        ...slice,
        panel: `${arm}, with ${model}`,
        href: drill({ ...filter, [facet]: slice.name }),
      }));
  });
  const domain = [
    gaps.reduce((least, { low }) => Math.min(least, low ?? 0), 0) - 0.05,
    gaps.reduce((most, { high }) => Math.max(most, high ?? 0), 0) + 0.05,
  ];
  const controls = (
    <>
      {children}
      <Choice label="By" value={facet} options={["arm", ...facets]} onChange={setFacet} />
    </>
  );
  return (
    <Section title={`Difference from ${report.baseline}`} controls={controls}>
      {groups(gaps, ({ panel }) => panel).map((panel) => (
        <>
          <h3>{panel[0].panel}</h3>
          <Panel gaps={panel} domain={domain} />
        </>
      ))}
      <p class="muted">
        In points, with 95% intervals, not adjusted for their number. A hollow dot cannot be told
        from zero.
      </p>
    </Section>
  );
}
