import type { Choice } from "../../../learning/review/comparison.ts";
import type { ComparisonsView, PairView } from "../../review-routes.ts";
import { Loaded, useApi, useWrite } from "../api.tsx";
import { Badge, Title } from "../parts.tsx";
import { addressOf, pathOf } from "../route.ts";
import { Diff } from "../sessions/diff.tsx";
import { Ballot, nextOpen } from "./ballot.tsx";

export const answers: Record<Choice, string> = {
  A: "A is better",
  B: "B is better",
  tie: "Tie",
  neither: "Neither",
  insufficient: "Not enough evidence",
};

function Texts({ title, texts }: { title: string; texts: string[] }) {
  return (
    <section aria-label={title}>
      {texts.length > 0 && <h3>{title}</h3>}
      {texts.map((text) => (
        <p class="card prose">{text.trim()}</p>
      ))}
    </section>
  );
}

function Side({ sweep, pair, name }: { sweep: string; pair: PairView; name: "A" | "B" }) {
  const { replies, diff, commits, pullRequests, incomplete, namesGuidance } = pair[name];
  const known = pair.revealed?.[name];
  return (
    <article class="side" aria-label={name}>
      <div>
        <h2>{known ? `${name} was ${known.arm}` : name}</h2>
        {known && (
          <p class="muted">
            {known.model};{" "}
            {known.costUsd === null ? "cost unknown" : `$${known.costUsd.toFixed(4)}`};{" "}
            <a href={addressOf(["sweeps", sweep, "sessions", known.id])}>the session</a>
          </p>
        )}
        {incomplete && (
          <p class="notice">The session was cut short, or part of its evidence was.</p>
        )}
        {namesGuidance && (
          <p class="notice">Its text names a skill or a plugin, which may give its arm away.</p>
        )}
      </div>
      <Texts title="Replies" texts={replies} />
      <section aria-label="Diff">
        <h3>Diff</h3>
        <Diff diff={diff} changes={[]} />
      </section>
      <Texts title="Commits" texts={commits.map(({ subject, body }) => `${subject}\n\n${body}`)} />
      <Texts
        title="Pull requests"
        texts={pullRequests.map(({ title, body }) => `${title}\n\n${body}`)}
      />
    </article>
  );
}

export function PairPage({ sweep, id }: { sweep: string; id: string }) {
  const listPath = ["sweeps", sweep, "compare"];
  const pathTo = (...rest: string[]) => pathOf([...listPath, id, ...rest]);
  const { write, stored, error } = useWrite();
  const loading = useApi<PairView>(pathTo(), { version: stored });
  const all = useApi<ComparisonsView>(pathOf(listPath)).value?.comparisons;
  const batch = all?.find(({ pairs }) => pairs.some((pair) => pair.id === id));
  const next = batch && nextOpen(batch.pairs, id, ({ choice }) => !choice);
  const page = (pair: PairView) => (
    <>
      <Title text={pair.case}>{pair.scripted && <Badge text="scripted" />}</Title>
      <Texts title="The request" texts={pair.requests} />
      <Ballot<Choice>
        answers={pair.revealed ? {} : answers}
        given={pair.choice}
        error={error}
        cast={(choice, reason) => write([pathTo("choice")], { choice, reason })}
      >
        {pair.revealed && pair.choice && <b>Your choice: {answers[pair.choice]}</b>}
        {next ? (
          <a href={addressOf([...listPath, next.id])}>Next pair</a>
        ) : (
          <a href={addressOf(listPath)}>All pairs</a>
        )}
        {pair.choice && !pair.revealed && (
          <button type="button" class="link" onClick={() => write([pathTo("reveal")])}>
            Reveal
          </button>
        )}
      </Ballot>
      <div class="sides">
        <Side sweep={sweep} pair={pair} name="A" />
        <Side sweep={sweep} pair={pair} name="B" />
      </div>
    </>
  );
  return <Loaded from={loading}>{page}</Loaded>;
}
