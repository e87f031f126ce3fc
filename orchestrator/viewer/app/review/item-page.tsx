import { useState } from "preact/hooks";
import type { Pointer } from "../../../../graders/verdict.ts";
import type { LabelValue } from "../../../learning/review/labels.ts";
import type { ReviewItem } from "../../../learning/review/queue.ts";
import type { ItemView } from "../../review-routes.ts";
import { Loaded, useApi, useWrite } from "../api.tsx";
import { Badge, Facts, Title } from "../parts.tsx";
import { addressOf, pathOf } from "../route.ts";
import { Evidence } from "../sessions/evidence.tsx";
import { Target } from "../sessions/target.ts";
import { Verdict } from "../sessions/verdict.tsx";
import { Ballot, nextOpen } from "./ballot.tsx";

const answers: Record<LabelValue, string> = {
  defect: "Defect",
  expected: "Expected",
  exemplar: "Exemplar",
  uncertain: "Uncertain",
  skip: "Skip",
};

function definitionOf({ type, options }: Pick<ItemView, "type" | "options">): string[][] {
  const text = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  return Object.entries({ type, ...options }).map(([name, value]) => [name, text(value)]);
}

export function ItemPage({ sweep, id }: { sweep: string; id: string }) {
  const queuePath = ["sweeps", sweep, "review"];
  const path = pathOf([...queuePath, id]);
  const { write, stored, error } = useWrite();
  const loading = useApi<ItemView>(path, { version: stored });
  const queue = useApi<ReviewItem[]>(pathOf(queuePath)).value;
  const next = queue && nextOpen(queue, id, ({ label }) => !label);
  const [target, setTarget] = useState<Pointer>();
  const page = ({ revealed, evidence, ...item }: ItemView) => (
    <>
      <Title text={`${item.case}: ${item.check}`}>
        {item.scripted && <Badge text="scripted" />}
      </Title>
      <p class="muted">
        On this check alone, is what the agent did a defect, as expected, or good enough to be an
        exemplar?
      </p>
      <Facts facts={definitionOf(item)} />
      <Ballot
        answers={answers}
        given={item.label?.value}
        error={error}
        cast={(value, reason) => write([path], { value, reason })}
      >
        {next ? (
          <a href={addressOf([...queuePath, next.id])}>Next item</a>
        ) : (
          <a href={addressOf(queuePath)}>The queue</a>
        )}
      </Ballot>
      <div class="side">
        <div aria-live="polite">
          {revealed && (
            <section aria-label="The grader's verdict" class="card">
              <Verdict grade={revealed.grade} evidence={evidence} follow={setTarget}>
                was the grader's verdict on{" "}
                <a href={addressOf(["sweeps", sweep, "sessions", revealed.session])}>
                  this session of {revealed.arm}, with {revealed.model}
                </a>
                . A correction of your label needs a reason.
              </Verdict>
            </section>
          )}
        </div>
        <Target.Provider value={target}>
          <Evidence evidence={evidence} />
        </Target.Provider>
      </div>
    </>
  );
  return <Loaded from={loading}>{page}</Loaded>;
}
