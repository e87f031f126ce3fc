import { counted } from "../../graders/counted.ts";
import { holdoutCases } from "../export/selection.ts";
import { scriptedModels } from "../plan/scripted.ts";
import type { Analysis } from "../stats/analysis.ts";
import { listed } from "../stats/figures.ts";
import { countOf, distinct, groupBy, groups, sumOf } from "../stats/lists.ts";
import { keyOf, type Row } from "../stats/rows.ts";
import { describeDates, hostVersionsOf } from "./scope.ts";
import type { SweepRows } from "./sweep-rows.ts";

function present(sentences: (string | false)[]): string[] {
  return sentences.filter((sentence) => sentence !== false);
}

export function cautionsOfAnalysis({ scores, comparisons, interval }: Analysis): string[] {
  const lacking = (["missing", "invalid", "curtailed"] as const)
    .map((kind) => ({ kind, count: sumOf(scores, ({ sessions }) => sessions[kind]) }))
    .filter(({ count }) => count > 0)
    .map(({ kind, count }) => counted(count, `${kind} session`));
  const unknown = sumOf(scores, ({ verdicts }) => verdicts.unknown);
  if (unknown > 0) lacking.push(counted(unknown, "unknown verdict"));
  const cases = new Map(scores.map((score) => [keyOf(score.model, score.arm), score.cases]));
  const unpaired = comparisons.some((one) =>
    [one.arm, one.baseline].some((arm) => cases.get(keyOf(one.model, arm)) !== one.cases),
  );
  return present([
    lacking.length > 0 && `The evidence has gaps: ${lacking.join(", ")}.`,
    unpaired && "Some cases have a score in one arm only. A difference leaves those out.",
    scores.some(({ method }) => method === "reps") &&
      "With fewer than five cases, an interval rests on the reps, and speaks only for those cases.",
    scores.some(({ preparations }) => preparations === 1) &&
      "An arm with a single preparation says nothing of how much another would differ.",
    interval === "groups" &&
      "The bootstrap of matched groups is for comparison with the study. With few reps it covers " +
        "far less than 95%, and calls differences where there are none.",
  ]);
}

function scriptedCaution(names: string[], models: number): string[] {
  if (names.length === 0) return [];
  const some = names.length === models ? "" : ` of ${listed(names)}`;
  return [`Scripted: scripts played the sessions${some}. They are no evidence about any model.`];
}

export function cautionsOfRows(rows: readonly Row[]): string[] {
  const scripted = distinct(rows.flatMap((row) => (row.scripted ? row.model : [])));
  return scriptedCaution(scripted, distinct(rows.map((row) => row.model)).length);
}

function reusedCautions({ counted: receipts }: SweepRows): string[] {
  const reused = receipts.filter(({ reusedFrom }) => reusedFrom);
  return groups(reused, ({ arm, reusedFrom }) => keyOf(arm, reusedFrom?.sweep ?? "")).map(
    (group) =>
      `Reused: ${counted(group.length, "session")} of ${group[0].arm}, from ` +
      `${group[0].reusedFrom?.sweep}, run ${describeDates(group.map(({ startedAt }) => startedAt))}.`,
  );
}

function githubGapCaution({ plan, counted: receipts }: SweepRows): string | false {
  const holdout = holdoutCases(plan);
  // An operation can name a branch or a path of the case.
  const namedGaps = (receipt: SweepRows["counted"][number]) =>
    holdout.has(receipt.case) ? "a call in a holdout case" : (receipt.gaps ?? []);
  const affected = receipts.filter(({ gaps }) => gaps?.length);
  return (
    affected.length > 0 &&
    `The offline GitHub could not answer a call in ${counted(affected.length, "session")}, of ` +
      `${listed(distinct(affected.map(({ arm }) => arm)))}. That is a gap in the instrument, and ` +
      `may have changed what the agent did: ${listed(distinct(affected.flatMap(namedGaps)))}.`
  );
}

export function cautionsOfSweep(sweep: SweepRows): string[] {
  const { plan, counted: receipts, verdicts } = sweep;
  const unscored = countOf([...verdicts.values()], (all) =>
    all.some(({ grade, retry }) => !grade || retry === true),
  );
  const mixed = [...groupBy(receipts, ({ model }) => model)]
    .filter(([, ofModel]) => hostVersionsOf(ofModel).length > 1)
    .map(([model]) => model);
  return present([
    ...scriptedCaution(scriptedModels(plan), plan.models.length),
    unscored > 0 &&
      `${counted(unscored, "session")} still to be scored: run \`sweepyard score ${plan.id}\`.`,
    mixed.length > 0 && `The sessions of ${listed(mixed)} ran on more than one host version.`,
    githubGapCaution(sweep),
    ...reusedCautions(sweep),
  ]);
}
