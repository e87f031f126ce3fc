import type { ComponentChildren } from "preact";
import type { Grade, Pointer } from "../../../../graders/verdict.ts";
import type { EvidenceView } from "../../session-view.ts";
import { Badge } from "../parts.tsx";
import { placeOf } from "./evidence.tsx";

interface Props {
  grade: Grade;
  evidence: EvidenceView;
  follow: (to: Pointer) => void;
  children: ComponentChildren;
}

export function Verdict({ grade, evidence, follow, children }: Props) {
  const [summary, ...output] = grade.reason.split("\n");
  return (
    <>
      <Badge text={grade.verdict} /> {children}
      {grade.scripted && <Badge text="declared by the script" tone="scripted" />}
      <p>
        {summary}{" "}
        {grade.evidence?.map((pointer) => (
          <button type="button" class="link" onClick={() => follow({ ...pointer })}>
            {placeOf(pointer, evidence).label}
          </button>
        ))}
      </p>
      {output.length > 0 && (
        <details>
          <summary>More</summary>
          <pre>{output.join("\n")}</pre>
        </details>
      )}
      {grade.votes?.map((vote) => (
        <p class="muted">
          Vote for {vote.verdict}: {vote.reason}
        </p>
      ))}
    </>
  );
}
