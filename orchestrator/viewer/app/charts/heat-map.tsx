import { useState } from "preact/hooks";
import type { Facet, Score } from "../../../stats/arms.ts";
import { percent, span } from "../../../stats/figures.ts";
import { groups } from "../../../stats/lists.ts";
import type { ReportView } from "../../report-view.ts";
import { Choice, Section, Table, useFirst } from "../parts.tsx";
import { Drillable } from "../report/drill.tsx";
import type { Query } from "../route.ts";

export const facets: Facet[] = ["family", "case", "check", "split"];

function Cell({ of, to }: { of?: Pick<Score, "score" | "low" | "high">; to: Query }) {
  if (!of || of.score === null) return <td>-</td>;
  return (
    <td style={{ "--heat": of.score }} title={`95% interval ${span(of.low, of.high)}`}>
      <Drillable to={to}>{percent(of.score)}</Drillable>
    </td>
  );
}

/** A table, since its cells are to be read, searched and reached by keyboard. */
export function HeatMap({ report }: { report: ReportView }) {
  const [model, setModel] = useState(report.models[0] ?? "");
  const [facet, setFacet] = useState<Facet>("family");
  const scores = report.scores.filter((score) => score.model === model);
  const cells = scores.flatMap(({ arm, slices }) =>
    slices.flatMap((slice) => (slice.facet === facet ? { arm, ...slice } : [])),
  );
  const { shown, more } = useFirst(
    groups(cells, ({ name }) => name),
    30,
  );
  const controls = (
    <>
      <Choice label="Model" value={model} options={report.models} onChange={setModel} />
      <Choice label="By" value={facet} options={facets} onChange={setFacet} />
    </>
  );
  return (
    <Section title={`Score by ${facet}`} controls={controls}>
      <Table class="heat" header={[facet, ...scores.map(({ arm }) => arm)]}>
        {shown.map((row) => (
          <tr>
            <th scope="row">{row[0].name}</th>
            {scores.map(({ arm }) => (
              <Cell
                of={row.find((cell) => cell.arm === arm)}
                to={{ model, arm, [facet]: row[0].name }}
              />
            ))}
          </tr>
        ))}
        <tr class="total">
          <th scope="row">Headline</th>
          {scores.map((score) => (
            <Cell of={score} to={{ model, arm: score.arm }} />
          ))}
        </tr>
      </Table>
      {more}
    </Section>
  );
}
