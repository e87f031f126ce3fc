import { type Bounds, tail } from "./distributions.ts";
import { distinct, meanOf, sumOf } from "./lists.ts";
import { type CaseTally, type Contrast, headlineOf, shareOf, type Weighted } from "./score.ts";

const draws = 10_000;

/** The published study's seed. */
export const defaultSeed = 20260928;

/** Mulberry32, the study's generator: with another, its seeds would give other bounds. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

function resample<Item>(items: readonly Item[], random: () => number): Item[] {
  return items.map((item) => items[Math.floor(random() * items.length)] ?? item);
}

function boundsAt(values: number[], low: number, high: number): Bounds {
  const sorted = Float64Array.from(values).sort();
  return { low: sorted[low] ?? 0, high: sorted[high] ?? 0 };
}

function everyResampledMean(values: readonly number[]): number[] {
  const totals = values.reduce(
    (sums) => sums.flatMap((sum) => values.map((value) => sum + value)),
    [0],
  );
  return totals.map((total) => total / values.length);
}

function headlineOfRep(contrasts: readonly Contrast[], rep: number): number | null {
  const scoreAt = (tally: CaseTally) => shareOf(tally.sessions.filter((s) => s.rep === rep));
  const cases = contrasts.map(({ family, arm, baseline }) => ({
    family,
    score: scoreAt(arm) - (baseline ? scoreAt(baseline) : 0),
  }));
  return headlineOf(cases.filter(({ score }) => !Number.isNaN(score)));
}

/** Resamples the reps, each a matched group of every case. Up to five reps, it lists every draw. */
export function groupsInterval(contrasts: readonly Contrast[], seed: number): Bounds {
  const reps = distinct(contrasts.flatMap(({ arm }) => arm.sessions.map(({ rep }) => rep)));
  const headlines = reps.flatMap((rep) => headlineOfRep(contrasts, rep) ?? []);
  const random = seededRandom(seed);
  const means =
    headlines.length ** headlines.length <= draws
      ? everyResampledMean(headlines)
      : Array.from({ length: draws }, () => meanOf(resample(headlines, random), (value) => value));
  const cut = Math.floor(tail * (means.length - 1));
  return boundsAt(means, cut, means.length - 1 - cut);
}

/** Draws cases, shared by the two arms, and then each arm's whole sessions within them. */
export function tasksInterval(contrasts: readonly Weighted<Contrast>[], seed: number): Bounds {
  const random = seededRandom(seed);
  const redrawn = (tally?: CaseTally) => (tally ? shareOf(resample(tally.sessions, random)) : 0);
  const means = Array.from({ length: draws }, () => {
    const drawn = resample(contrasts, random);
    const total = sumOf(drawn, (one) => one.weight * (redrawn(one.arm) - redrawn(one.baseline)));
    return total / sumOf(drawn, ({ weight }) => weight);
  });
  return boundsAt(means, Math.floor(tail * draws), Math.floor((1 - tail) * draws));
}
