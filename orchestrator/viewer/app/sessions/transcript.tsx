import { useContext, useState } from "preact/hooks";
import type { EvidenceView } from "../../session-view.ts";
import { useFirst } from "../parts.tsx";
import { Target, useTarget } from "./target.ts";

type Entry = EvidenceView["transcript"][number];

const foldedLength = 1500;

export function LongText({ text, isOpen }: { text: string; isOpen?: boolean }) {
  const [isUnfolded, setUnfolded] = useState(false);
  if (text.trim() === "") return null;
  const isFolded = text.length > foldedLength && !isUnfolded && !isOpen;
  return (
    <>
      <pre>{isFolded ? `${text.slice(0, foldedLength)}…` : text.trimEnd()}</pre>
      {isFolded && (
        <button type="button" class="more" onClick={() => setUnfolded(true)}>
          Show all {text.length} characters
        </button>
      )}
    </>
  );
}

function TranscriptEntry({ seq, at, type, label, body, isTrouble }: Entry) {
  const target = useTarget<HTMLLIElement>((pointer) => "event" in pointer && pointer.event === seq);
  const isSpeech = type === "request" || type === "message";
  return (
    <li {...target} data-type={type} data-trouble={isTrouble || undefined}>
      <header>
        <b>{label}</b>
        <span class="muted">
          #{seq} · {(at / 1000).toFixed(1)} s
        </span>
      </header>
      <LongText text={body} isOpen={isSpeech || target["data-target"]} />
    </li>
  );
}

export function Transcript({ entries }: { entries: Entry[] }) {
  const target = useContext(Target);
  const wanted = target && "event" in target ? target.event : undefined;
  const { shown, more } = useFirst(
    entries,
    300,
    entries.findIndex(({ seq }) => seq === wanted),
  );
  if (entries.length === 0) return <p class="muted">No events were recorded.</p>;
  return (
    <>
      <ol class="transcript">
        {shown.map((entry) => (
          <TranscriptEntry key={entry.seq} {...entry} />
        ))}
      </ol>
      {more}
    </>
  );
}
