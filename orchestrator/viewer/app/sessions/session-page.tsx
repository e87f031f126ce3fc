import { useState } from "preact/hooks";
import type { Pointer } from "../../../../graders/verdict.ts";
import type { SessionView } from "../../session-view.ts";
import { Loaded, useApi } from "../api.tsx";
import { Badge, Choice, Facts, Title } from "../parts.tsx";
import { addressOf, pathOf } from "../route.ts";
import { Evidence } from "./evidence.tsx";
import { Target } from "./target.ts";
import { Verdict } from "./verdict.tsx";

const alone = "(none)";

function Session({ session }: { session: SessionView }) {
  const [target, setTarget] = useState<Pointer>();
  const { arm, status, scripted, counts, gaps, withheld } = session;
  return (
    <article class="side" aria-label={arm}>
      <div>
        <h2>
          {arm} <Badge text={status} /> {scripted && <Badge text="scripted" />}
          {!counts && <Badge text="does not count" />}
        </h2>
        <details open={status !== "completed"}>
          <summary>Receipt</summary>
          <Facts facts={session.facts} />
        </details>
        {gaps.length > 0 && (
          <p class="notice">
            The offline GitHub could not answer these, which may have changed what the agent did:{" "}
            {gaps.join("; ")}
          </p>
        )}
      </div>
      <section aria-label="Verdicts">
        <h3>Verdicts</h3>
        <ul class="verdicts">
          {session.verdicts.map(({ check, axis, ...grade }) => (
            <li>
              <Verdict
                grade={withheld ? { ...grade, reason: "" } : grade}
                evidence={session.evidence}
                follow={setTarget}
              >
                <b>{check}</b> {axis !== "score" && <Badge text={axis} />}
              </Verdict>
            </li>
          ))}
        </ul>
      </section>
      <Target.Provider value={target}>
        {withheld ? <p class="notice">{withheld}</p> : <Evidence evidence={session.evidence} />}
      </Target.Provider>
    </article>
  );
}

function Peer({ sweep, id }: { sweep: string; id: string }) {
  const peer = useApi<SessionView>(pathOf(["sweeps", sweep, "sessions", id]));
  return <Loaded from={peer}>{(session) => <Session session={session} />}</Loaded>;
}

export function SessionPage({
  sweep,
  id,
  query,
}: {
  sweep: string;
  id: string;
  query: URLSearchParams;
}) {
  const path = ["sweeps", sweep, "sessions", id];
  const loading = useApi<SessionView>(pathOf(path));
  const page = (session: SessionView) => {
    const { peers } = session;
    const peer = peers.find((one) => one.id === query.get("beside"));
    const pick = (name: string) =>
      location.replace(addressOf(path, { beside: peers.find(({ arm }) => arm === name)?.id }));
    const options = [alone, ...peers.map(({ arm }) => arm)];
    return (
      <>
        <Title text={session.case} />
        <div class="controls">
          <span class="muted">
            {session.model}, rep {session.rep}
          </span>
          <Choice label="Beside" value={peer?.arm ?? alone} options={options} onChange={pick} />
        </div>
        <div class={peer && "sides"}>
          <Session session={session} />
          {peer && <Peer key={peer.id} sweep={sweep} id={peer.id} />}
        </div>
      </>
    );
  };
  return <Loaded from={loading}>{page}</Loaded>;
}
