import { type Bounds, clopperPearson, normalQuantile, tail, tQuantile } from "./distributions.ts";
import { groups, meanOf, sumOf } from "./lists.ts";
import { type CaseTally, type Contrast, shareOf, type Weighted } from "./score.ts";

/** Below this many cases, their spread says too little, and the interval rests on the reps. */
export const fewestCasesForT = 5;

type Contrasts = readonly Weighted<Contrast>[];
type Side = Weighted<Pick<CaseTally, "sessions" | "score">>[];

/** Kish's count: how many equally weighted cases would be as precise. */
export function effectiveCases(cases: readonly { weight: number }[]): number {
  return 1 / sumOf(cases, ({ weight }) => weight ** 2);
}

function effectiveSessions(side: Side): number {
  return 1 / sumOf(side, ({ weight, sessions }) => weight ** 2 / sessions.length);
}

function sidesOf(contrasts: Contrasts): Side[] {
  const sided = ({ sessions, score }: CaseTally, weight: number) => ({ sessions, score, weight });
  return [
    contrasts.map(({ arm, weight }) => sided(arm, weight)),
    contrasts.flatMap(({ baseline, weight }) => (baseline ? sided(baseline, weight) : [])),
  ].filter((side) => side.length > 0);
}

function preparationCount(side: Side): number {
  const labels = new Set<string>();
  for (const { sessions } of side) {
    for (const { preparation } of sessions) if (preparation) labels.add(preparation);
  }
  return labels.size;
}

/** The variance that the reps alone put into a side's score. */
function noiseOf(side: Side): number {
  return sumOf(side, ({ sessions, score, weight }) => {
    if (sessions.length < 2) return 0;
    const squares = sumOf(sessions, ({ passed, known }) => (passed - score * known) ** 2);
    const total = sumOf(sessions, ({ known }) => known);
    return ((weight / total) ** 2 * squares * sessions.length) / (sessions.length - 1);
  });
}

/** With equal weights, the first two are both the textbook t margin. */
function marginBetweenCases(contrasts: Contrasts, centre: number, t: number): number {
  const squares = 1 / effectiveCases(contrasts);
  const weighted = sumOf(
    contrasts,
    ({ weight, score }) => (weight * (score - centre)) ** 2 / (1 - 2 * weight + squares),
  );
  // A heavy case pulls the centre toward itself, so its own residual can hide its noise.
  const mean = meanOf(contrasts, ({ score }) => score);
  const freedom = contrasts.length - 1;
  const pooled = (sumOf(contrasts, ({ score }) => (score - mean) ** 2) / freedom) * squares;
  return Math.max(t * Math.sqrt(weighted), tQuantile(1 - tail, freedom) * Math.sqrt(pooled));
}

/**
 * What an arm's preparations add to the squared margin. A preparation moves every case at once,
 * which the spread between cases cannot show.
 */
function addedByPreparations(side: Side, caseT: number): number {
  if (preparationCount(side) < 2) return 0;
  const shifts = side.flatMap(({ sessions, score, weight }) =>
    groups(sessions, ({ preparation }) => preparation).map((group) => ({
      preparation: group[0].preparation,
      shift: shareOf(group) - score,
      weight,
    })),
  );
  const preparations = groups(shifts, ({ preparation }) => preparation).map((group) => {
    const total = sumOf(group, ({ weight }) => weight);
    const mean = sumOf(group, ({ weight, shift }) => weight * shift) / total;
    return { mean, noise: sumOf(group, ({ weight, shift }) => (weight * (shift - mean)) ** 2) };
  });
  const count = preparations.length;
  const between = sumOf(preparations, ({ mean }) => mean ** 2) / (count * (count - 1));
  const noise = sumOf(preparations, ({ noise }) => noise) / (count * (count - 1));
  const ownT = tQuantile(1 - tail, count - 1);
  // The cases' margin already holds the noise. Each term keeps its own t, since pooled degrees of
  // freedom cover too little whenever three preparations happen to agree.
  return Math.max(0, ownT ** 2 * between - caseT ** 2 * noise);
}

/** Rare outcomes and identical results have no spread to measure, but are still few draws. */
function widenedForRarity(bounds: Bounds, centre: number, sessions: number): Bounds {
  const { low, high } = clopperPearson(Math.abs(centre) * sessions, sessions);
  const unseen = clopperPearson(0, sessions).high;
  return {
    low: Math.min(bounds.low, centre - unseen, centre < 0 ? -high : low),
    high: Math.max(bounds.high, centre + unseen, centre < 0 ? -low : high),
  };
}

function overCases(contrasts: Contrasts, sides: Side[], centre: number): Bounds {
  const t = tQuantile(1 - tail, effectiveCases(contrasts) - 1);
  // A few cases can agree by chance more closely than their own reps do.
  const ofCases = Math.max(
    marginBetweenCases(contrasts, centre, t),
    normalQuantile * Math.sqrt(sumOf(sides, noiseOf)),
  );
  const margin = Math.sqrt(ofCases ** 2 + sumOf(sides, (side) => addedByPreparations(side, t)));
  const sessions = Math.min(...sides.map(effectiveSessions));
  return widenedForRarity({ low: centre - margin, high: centre + margin }, centre, sessions);
}

interface Rate {
  rate: number;
  sessions: number;
}

function reachOf({ rate, sessions }: Rate): { down: number; up: number } {
  const { low, high } = clopperPearson(rate * sessions, sessions);
  return { down: rate - low, up: high - rate };
}

/** Each side's exact interval, combined by Newcombe's square-and-add rule. */
export function overReps(arm: Rate, baseline?: Rate): Bounds {
  if (!baseline) return clopperPearson(arm.rate * arm.sessions, arm.sessions);
  const [own, other] = [reachOf(arm), reachOf(baseline)];
  const centre = arm.rate - baseline.rate;
  const low = centre - Math.hypot(own.down, other.up);
  const high = centre + Math.hypot(own.up, other.down);
  return widenedForRarity({ low, high }, centre, Math.max(arm.sessions, baseline.sessions));
}

function rateOf(side: Side): Rate {
  const preparations = preparationCount(side);
  return {
    rate: sumOf(side, ({ weight, score }) => weight * score),
    // Sessions that share a preparation are not independent draws of the arm.
    sessions: Math.min(effectiveSessions(side), preparations > 1 ? preparations : Infinity),
  };
}

/** The default 95% interval of a score, or of a difference where the contrasts have a baseline. */
export function defaultInterval(
  contrasts: Contrasts,
  centre: number,
): Bounds & { method: "cases" | "reps" } {
  const method = contrasts.length >= fewestCasesForT ? "cases" : "reps";
  const sides = sidesOf(contrasts);
  const [arm = [], baseline] = sides;
  const { low, high } =
    method === "cases"
      ? overCases(contrasts, sides, centre)
      : overReps(rateOf(arm), baseline && rateOf(baseline));
  return { low: Math.max(low, baseline ? -1 : 0), high: Math.min(high, 1), method };
}
