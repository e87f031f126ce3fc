import type { Block } from "../../../report/document.ts";
import { Table, Title } from "../parts.tsx";
import type { Query } from "../route.ts";
import { Drillable } from "./drill.tsx";

const names = ["model", "arm", "check"];
const kinds = ["unknown", "curtailed", "replaced", "invalid", "missing"];
const figure = /^[-+<$]?\d/;

interface Arms {
  arms: string[];
  baseline: string;
}

/** A number stands for the sessions that its row names, narrowed by its column. */
function filterOf(
  header: string[],
  row: string[],
  column: number,
  { arms, baseline }: Arms,
): Query {
  const filter: Query = Object.fromEntries(names.map((name) => [name, row[header.indexOf(name)]]));
  const heading = header[column] ?? "";
  if (arms.includes(heading)) return { ...filter, arm: heading };
  if (kinds.includes(heading)) return { ...filter, kind: heading };
  const isGap = header[2] === "difference";
  return isGap ? { ...filter, arm: [baseline, row[1] ?? ""] } : filter;
}

function FigureTable({ table: [header = [], ...rows], of }: { table: string[][]; of?: Arms }) {
  const arms = header[0] === "model" ? of : undefined;
  return (
    <Table header={header}>
      {rows.map((row) => (
        <tr>
          {row.map((cell, column) =>
            arms && figure.test(cell) && !names.includes(header[column] ?? "") ? (
              <td class="figure">
                <Drillable to={filterOf(header, row, column, arms)}>{cell}</Drillable>
              </td>
            ) : (
              <td>{cell}</td>
            ),
          )}
        </tr>
      ))}
    </Table>
  );
}

/** What a command prints as text. Given a report's arms, its numbers link to their sessions. */
export function Blocks({ blocks, of }: { blocks: Block[]; of?: Arms }) {
  return blocks.map((block) => {
    if ("table" in block) return <FigureTable table={block.table} of={of} />;
    if ("title" in block) return <Title text={block.title} />;
    if ("heading" in block) return <h3>{block.heading}</h3>;
    if ("paragraph" in block) return <p class="muted">{block.paragraph}</p>;
    return (
      <ul>
        {block.list.map((item) => (
          <li>{item}</li>
        ))}
      </ul>
    );
  });
}
