import { type Block, renderBlocks } from "../report/document.ts";
import { waived } from "./report-notes.ts";
import type { LoopStatus } from "./status.ts";

function sweepBlocks(sweep: NonNullable<LoopStatus["sweep"]>): Block[] {
  const { hypothesis, labels, choices, decision, missing } = sweep;
  const facts = [
    `Hypothesis: ${hypothesis ? `${hypothesis.name}. ${hypothesis.prediction}` : "none."}`,
    `Review: ${labels.done} of ${labels.of} queued verdicts labelled, ` +
      `${choices.done} of ${choices.of} blind pairs chosen.`,
    decision
      ? `Decision: ${decision.choice} ${decision.arm} for ${decision.scope}. ${decision.reason}`
      : "Decision: none.",
  ];
  const lacking = [
    { heading: `Missing before ${sweep.arm} can be activated` },
    { list: missing.map(({ kind, finding }) => `${kind}: ${finding}`) },
  ];
  return [
    { heading: `Sweep ${sweep.id}` },
    { list: facts },
    ...(missing.length > 0 ? lacking : []),
  ];
}

function scopeBlocks({ scope, revisions }: LoopStatus["scopes"][number]): Block[] {
  const list = revisions.flatMap(({ number, kind, arm, sweep, at, author, ...revision }) => [
    `Revision ${number}: ${kind} to ${arm} of ${sweep}, by ${author} on ${at.slice(0, 10)}. ` +
      revision.reason +
      waived(revision.waivers),
    ...revision.outcomes.map((one) => `Outcome of ${number}: ${one.kind}. ${one.evidence}`),
  ]);
  return [{ heading: `Scope ${scope}, at revision ${revisions.length}` }, { list }];
}

export function renderLoopStatus({ sweep, scopes, next }: LoopStatus): string {
  const blocks = [...(sweep ? sweepBlocks(sweep) : []), ...scopes.flatMap(scopeBlocks)];
  return renderBlocks([...blocks, { title: `Next: ${next}` }], "text");
}
