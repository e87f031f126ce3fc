import { useState } from "preact/hooks";
import type { Comparison, PairState } from "../../../learning/review/comparison.ts";
import { countOf } from "../../../stats/lists.ts";
import type { ComparisonsView } from "../../review-routes.ts";
import { Fault, Loaded, useApi, useWrite } from "../api.tsx";
import { Choice, Facts, Section, Table, Title } from "../parts.tsx";
import { addressOf, pathOf } from "../route.ts";
import { answers } from "./pair-page.tsx";

function NewComparison({ arms, open }: { arms: string[]; open: (arms: string[]) => void }) {
  const [first, setFirst] = useState(arms[0] ?? "");
  const [second, setSecond] = useState(arms[1] ?? "");
  if (arms.length < 2) return <p>This sweep has only one arm.</p>;
  return (
    <div class="controls">
      <Choice label="First arm" value={first} options={arms} onChange={setFirst} />
      <Choice label="Second arm" value={second} options={arms} onChange={setSecond} />
      <button type="button" onClick={() => open([first, second])}>
        Open comparison
      </button>
    </div>
  );
}

function Tally({ wins, tie, neither, insufficient }: NonNullable<Comparison["tally"]>) {
  const counts = [
    ...wins.map(({ arm, count }) => [`${arm} preferred`, count]),
    [answers.tie, tie],
    [answers.neither, neither],
    [answers.insufficient, insufficient],
  ];
  return <Facts facts={counts.map((count) => count.map(String))} />;
}

function Pairs(props: { path: string[]; comparison: Comparison; revealAll: () => void }) {
  const { arms, pairs, tally } = props.comparison;
  const address = ({ id }: PairState) => addressOf([...props.path, id]);
  const first = pairs.find(({ choice }) => !choice);
  return (
    <Section title={arms.join(" and ")}>
      <p>
        {countOf(pairs, ({ choice }) => choice !== undefined)} of {pairs.length} chosen.{" "}
        {first && <a href={address(first)}>Start comparing</a>}
        {!first && !tally && (
          <button type="button" onClick={props.revealAll}>
            Reveal all
          </button>
        )}
      </p>
      {tally && <Tally {...tally} />}
      <Table header={["case", "choice", "A", "B", "reason"]}>
        {pairs.map((pair) => (
          <tr>
            <th scope="row">
              <a href={address(pair)}>{pair.case}</a>
            </th>
            <td>{pair.choice && answers[pair.choice]}</td>
            <td>{pair.revealed?.A.arm ?? <span class="muted">hidden</span>}</td>
            <td>{pair.revealed?.B.arm ?? <span class="muted">hidden</span>}</td>
            <td>{pair.reason}</td>
          </tr>
        ))}
      </Table>
    </Section>
  );
}

export function Comparisons({ sweep }: { sweep: string }) {
  const path = ["sweeps", sweep, "compare"];
  const { write, stored, error } = useWrite();
  const loading = useApi<ComparisonsView>(pathOf(path), { version: stored });
  const revealAll = ({ pairs }: Comparison) =>
    write(pairs.flatMap(({ id, revealed }) => (revealed ? [] : pathOf([...path, id, "reveal"]))));
  return (
    <>
      <Title text="Blind comparison" />
      <p class="muted">
        Two arms' work on the same case, on sides drawn at random. Choose on every pair before you
        reveal any, since each reveal teaches you an arm's style.
      </p>
      <Fault error={error} />
      <Loaded from={loading}>
        {({ arms, comparisons }) => (
          <>
            <NewComparison arms={arms} open={(arms) => write([pathOf(path)], { arms })} />
            {comparisons.map((one) => (
              <Pairs path={path} comparison={one} revealAll={() => revealAll(one)} />
            ))}
          </>
        )}
      </Loaded>
    </>
  );
}
