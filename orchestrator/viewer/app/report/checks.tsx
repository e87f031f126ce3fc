import { useState } from "preact/hooks";
import type { CheckReading } from "../../../stats/checks.ts";
import type { ReportView } from "../../report-view.ts";
import { Badge, Choice, Facts, Section, Table, useFirst } from "../parts.tsx";
import { Blocks } from "./blocks.tsx";
import { Drillable } from "./drill.tsx";

const words = (flag: string) => flag.replaceAll("-", " ");

function CheckRow({ reading, arms }: { reading: CheckReading; arms: string[] }) {
  const { model, case: id, check, axis, critical, flags } = reading;
  const cellOf = (arm: string) => {
    const { pass = 0, fail = 0, unknown = 0 } = reading.arms.find((one) => one.arm === arm) ?? {};
    return (
      <td class="figure">
        <Drillable to={{ model, arm, case: id, check }}>
          {pass + fail > 0 ? `${pass}/${pass + fail}` : "-"}
          {unknown > 0 && ` (${unknown} unknown)`}
        </Drillable>
      </td>
    );
  };
  return (
    <tr>
      <td>{id}</td>
      <th scope="row">{check}</th>
      {arms.map(cellOf)}
      <td>
        {axis !== "score" && <Badge text={axis} />} {critical && <Badge text="critical" />}{" "}
        {flags.map((flag) => (
          <Badge text={words(flag)} tone="flag" />
        ))}
      </td>
    </tr>
  );
}

export function Checks({ report }: { report: ReportView }) {
  const [model, setModel] = useState(report.models[0] ?? "");
  const [flag, setFlag] = useState("all");
  const ofModel = report.checks.filter((reading) => reading.model === model);
  const raised = Object.entries(report.flagLabels)
    .filter(([name]) => ofModel.some(({ flags }) => flags.some((one) => one === name)))
    .map(([name, label]) => [words(name), label] as [string, string]);
  const { shown, more } = useFirst(
    ofModel.filter(({ flags }) => flag === "all" || flags.map(words).includes(flag)),
    20,
  );
  const changeModel = (name: string) => {
    setModel(name);
    setFlag("all");
  };
  const flags = ["all", ...raised.map(([name]) => name)];
  return (
    <Section title="Checks">
      <Blocks blocks={report.tables.checks} of={report} />
      <header>
        <h3>Passes of each check</h3>
        <Choice label="Model" value={model} options={report.models} onChange={changeModel} />
        <Choice label="Show" value={flag} options={flags} onChange={setFlag} />
      </header>
      <Table header={["case", "check", ...report.arms, "notes"]}>
        {shown.map((reading) => (
          <CheckRow reading={reading} arms={report.arms} />
        ))}
      </Table>
      {more}
      <Facts facts={raised} />
    </Section>
  );
}
