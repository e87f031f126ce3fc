import { axisX, dot, line, ruleX } from "@observablehq/plot";
import { useContext, useState } from "preact/hooks";
import { percent, span } from "../../../stats/figures.ts";
import { distinct } from "../../../stats/lists.ts";
import type { TrendView } from "../../report-view.ts";
import { Choice, Facts, Section } from "../parts.tsx";
import { Drill } from "../report/drill.tsx";
import { Chart, colourOf, Legend, scoreAxis } from "./chart.tsx";

/** Of the gap between two sweeps: how far apart their arms are set, so that intervals do not overlap. */
const dodge = 0.15;

export function Trend({ trend }: { trend: TrendView }) {
  const drill = useContext(Drill);
  const scores = trend.toReversed().flatMap((sweep) => sweep.scores);
  const models = distinct(scores.map((score) => score.model));
  const arms = distinct(scores.map((score) => score.arm));
  const [model, setModel] = useState(models[0] ?? "");
  const points = trend.flatMap(({ id, era, scores }, place) =>
    scores
      .filter((score) => score.model === model)
      .map(({ arm, score, low, high }) => ({
        score,
        low,
        high,
        x: place + ((arms.indexOf(arm) + 0.5) / arms.length - 0.5) * dodge,
        series: `${era} ${arm}`,
        colour: colourOf(arms, arm),
        title: `${arm} in ${id}: ${percent(score)} (${span(low, high)})`,
        href: drill({ model, arm }, id),
      })),
  );
  const changed = trend.flatMap(({ changes }, place) => (changes.length > 0 ? place - 0.5 : []));
  const options = (width: number) => {
    const every = Math.ceil(trend.length / Math.floor(width / 130));
    const labelled = [...trend.keys()].filter((place) => (trend.length - 1 - place) % every === 0);
    const tickFormat = (place: number) =>
      `${trend[place]?.id}\n${trend[place]?.createdAt.slice(0, 10)}`;
    return {
      height: 250,
      marginBottom: 42,
      marginLeft: 46,
      x: { domain: [-0.5, trend.length - 0.5], label: null },
      y: scoreAxis,
      marks: [
        axisX(labelled, { tickFormat, textOverflow: "ellipsis-middle", lineWidth: 9 }),
        ruleX(changed, { stroke: "var(--muted)", strokeDasharray: "4 4" }),
        ruleX(points, { x: "x", y1: "low", y2: "high", stroke: "colour", strokeOpacity: 0.5 }),
        line(points, { x: "x", y: "score", z: "series", stroke: "colour" }),
        dot(points, { x: "x", y: "score", r: 5, fill: "colour", title: "title", href: "href" }),
      ],
    };
  };
  const notes = trend
    .filter(({ marks }) => marks)
    .map(({ id, marks, changes }) => [
      id,
      [`${marks}.`, ...changes.map(({ text }) => text)].join(" "),
    ]);
  return (
    <Section
      title="Trend"
      controls={<Choice label="Model" value={model} options={models} onChange={setModel} />}
    >
      <Legend arms={arms} />
      <Chart label="Scores across sweeps" data={points} options={options} />
      {changed.length > 0 && (
        <p class="muted">
          A dashed line marks a changed input. Sweeps that cannot be compared are not joined.
        </p>
      )}
      <Facts facts={notes} />
    </Section>
  );
}
