import { useState } from "preact/hooks";
import type { Pointer } from "../../../../graders/verdict.ts";
import type { SessionView } from "../../session-view.ts";
import { Loaded, useApi } from "../api.tsx";
import { Badge, Choice, Facts, Title } from "../parts.tsx";
import { addressOf, pathOf } from "../route.ts";
import { Evidence, placeOf } from "./evidence.tsx";
import { Target } from "./target.ts";

const alone = "nothing";

function Verdict(props: {
  of: SessionView["verdicts"][number];
  session: SessionView;
  follow: (to: Pointer) => void;
}) {
  const { check, axis, verdict, reason, evidence = [], votes = [], scripted } = props.of;
  const [summary, ...output] = reason.split("\n");
  return (
    <li>
      <Badge text={verdict} /> <b>{check}</b> {axis !== "score" && <Badge text={axis} />}
      {scripted && <Badge text="declared by the script" tone="scripted" />}
      <p>
        {!props.session.withheld && summary}{" "}
        {evidence.map((pointer) => (
          <button type="button" class="link" onClick={() => props.follow({ ...pointer })}>
            {placeOf(pointer, props.session.evidence).label}
          </button>
        ))}
      </p>
      {output.length > 0 && (
        <details>
          <summary>More</summary>
          <pre>{output.join("\n")}</pre>
        </details>
      )}
      {votes.map((vote) => (
        <p class="muted">
          Vote for {vote.verdict}: {vote.reason}
        </p>
      ))}
    </li>
  );
}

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
          {session.verdicts.map((verdict) => (
            <Verdict of={verdict} session={session} follow={setTarget} />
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
