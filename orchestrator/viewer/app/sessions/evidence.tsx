import type { ComponentChildren } from "preact";
import type { Pointer } from "../../../../graders/verdict.ts";
import { evidenceMembers } from "../../../../runner-image/protocol/members.ts";
import type { EvidenceView } from "../../session-view.ts";
import { Diff } from "./diff.tsx";
import { GitActivity } from "./github.tsx";
import { useTarget } from "./target.ts";
import { Transcript } from "./transcript.tsx";

const titles = { transcript: "Transcript", diff: "Diff", git: "Git and GitHub" };
type PartName = keyof typeof titles;

/** The part that holds what a pointer names, and whether that is shown as an item of its own. */
export function placeOf(pointer: Pointer, evidence: EvidenceView) {
  const at = (part: PartName, label: string, isItem: boolean) => ({ part, label, isItem });
  if ("event" in pointer) {
    const isThere = evidence.transcript.some(({ seq }) => seq === pointer.event);
    return at("transcript", `event #${pointer.event}`, isThere);
  }
  if ("path" in pointer) {
    const isThere = [...evidence.diff, ...evidence.changes].some(
      ({ path }) => path === pointer.path,
    );
    return at("diff", [pointer.path, pointer.line].filter(Boolean).join(":"), isThere);
  }
  if ("commit" in pointer) {
    const isThere = evidence.commits.some(({ hash }) => hash === pointer.commit);
    return at("git", `commit ${pointer.commit.slice(0, 7)}`, isThere);
  }
  if ("pullRequest" in pointer) return at("git", `pull request #${pointer.pullRequest}`, true);
  const part = pointer.member === evidenceMembers.events ? "transcript" : "diff";
  return at(part, `the ${part}`, false);
}

function Part(props: { name: PartName; evidence: EvidenceView; children: ComponentChildren }) {
  const target = useTarget<HTMLElement>((pointer) => {
    const { part, isItem } = placeOf(pointer, props.evidence);
    return part === props.name && !isItem;
  });
  return (
    <section {...target} aria-label={titles[props.name]}>
      <h3>{titles[props.name]}</h3>
      {props.children}
    </section>
  );
}

/** Always three parts, so that those of two sessions line up. */
export function Evidence({ evidence }: { evidence: EvidenceView }) {
  return (
    <>
      <Part name="transcript" evidence={evidence}>
        {evidence.cut.length > 0 && (
          <p class="notice">Cut at a size limit: {evidence.cut.join(", ")}.</p>
        )}
        <Transcript entries={evidence.transcript} />
      </Part>
      <Part name="diff" evidence={evidence}>
        <Diff {...evidence} />
      </Part>
      <Part name="git" evidence={evidence}>
        <GitActivity {...evidence} />
      </Part>
    </>
  );
}
