import { dot, ruleX } from "@observablehq/plot";
import { useContext, useState } from "preact/hooks";
import { percent } from "../../../stats/figures.ts";
import type { ReportView } from "../../report-view.ts";
import { Choice, Section } from "../parts.tsx";
import { Drill } from "../report/drill.tsx";
import { Chart, colourOf, Legend, scoreAxis } from "./chart.tsx";

const measures = {
  cost: { field: "costUsd", unit: "dollars" },
  tokens: { field: "tokens", unit: "tokens" },
  time: { field: "seconds", unit: "seconds" },
} as const;
type Measure = keyof typeof measures;

const every = "(all)";
const symbols = ["circle", "square", "triangle", "diamond", "star", "cross"] as const;
const glyphs = "●■▲♦★✚";

export function CostAgainstScore({ report }: { report: ReportView }) {
  const drill = useContext(Drill);
  const { arms, models, diagnostics } = report;
  const isFree = diagnostics.every(({ costUsd }) => costUsd?.max === 0);
  const [picked, setMeasure] = useState<Measure>();
  const [model, setModel] = useState(every);
  const measure = picked ?? (isFree ? "time" : "cost");
  const { field, unit } = measures[measure];
  const shapeOf = (name: string) => models.indexOf(name) % symbols.length;
  const all = report.scores
    .filter((score) => model === every || score.model === model)
    .map(({ model, arm, score, low, high }) => {
      const amount = diagnostics.find((one) => one.model === model && one.arm === arm)?.[field]
        ?.mean;
      const title = `${arm} with ${model}: ${percent(score)}, ${amount?.toPrecision(3)} ${unit}`;
      return {
        score,
        low,
        high,
        amount,
        title,
        symbol: symbols[shapeOf(model)],
        colour: colourOf(arms, arm),
        href: drill({ model, arm }),
      };
    });
  const known = all.filter(({ amount, score }) => amount !== undefined && score !== null);
  const most = Math.max(0, ...known.map(({ amount = 0 }) => amount));
  const options = () => ({
    height: 250,
    marginBottom: 42,
    marginLeft: 46,
    x: {
      domain: [0, most * 1.1 || 1],
      ticks: 5,
      label: `mean ${unit} for a session`,
      labelAnchor: "center" as const,
    },
    y: scoreAxis,
    marks: [
      ruleX(known, { x: "amount", y1: "low", y2: "high", stroke: "colour", strokeOpacity: 0.5 }),
      dot(known, {
        x: "amount",
        y: "score",
        symbol: "symbol",
        r: 6,
        fill: "colour",
        title: "title",
        href: "href",
      }),
    ],
  });
  const controls = (
    <>
      {models.length > 1 && (
        <Choice label="Model" value={model} options={[every, ...models]} onChange={setModel} />
      )}
      <Choice<Measure>
        label="Against"
        value={measure}
        options={["cost", "tokens", "time"]}
        onChange={setMeasure}
      />
    </>
  );
  return (
    <Section title={`Score against ${measure}`} controls={controls}>
      <Legend arms={arms} />
      {models.length > 1 && (
        <p class="legend">
          {models.map((name) => (
            <span>
              {glyphs[shapeOf(name)]} {name}
            </span>
          ))}
        </p>
      )}
      <Chart label={`Score against ${measure}`} data={[known, measure]} options={options} />
      {known.length < all.length && (
        <p class="muted">
          {all.length - known.length} of {all.length} points are left out, as their score or{" "}
          {measure} is unknown.
        </p>
      )}
    </Section>
  );
}
