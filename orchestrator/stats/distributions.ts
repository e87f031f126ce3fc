import { beta, combinationln, normal, studentt } from "jstat";

export interface Bounds {
  low: number;
  high: number;
}

/** Each tail of a 95% interval. */
export const tail = 0.025;

export const normalQuantile = normal.inv(1 - tail, 0, 1);

const mostRemembered = 1000;

/** A report asks for the same few values thousands of times, and each is found by iteration. */
function remembered(compute: (a: number, b: number) => number): typeof compute {
  const known = new Map<number, Map<number, number>>();
  return (a, b) => {
    const withB = known.get(b) ?? new Map<number, number>();
    const held = withB.get(a);
    if (held !== undefined) return held;
    if (known.size > mostRemembered || withB.size > mostRemembered) known.clear();
    const result = compute(a, b);
    known.set(b, known.has(b) ? withB.set(a, result) : new Map([[a, result]]));
    return result;
  };
}

export const tQuantile = remembered((share, freedom) => studentt.inv(share, freedom));

/** The 95% score interval of a proportion. Counts may be fractions. */
export function wilson(passes: number, trials: number): Bounds {
  if (trials === 0) return { low: 0, high: 1 };
  const z = normalQuantile;
  const centre = (passes + z ** 2 / 2) / (trials + z ** 2);
  const spread = Math.max(0, (passes * (trials - passes)) / trials);
  const margin = (z * Math.sqrt(spread + z ** 2 / 4)) / (trials + z ** 2);
  return { low: passes <= 0 ? 0 : centre - margin, high: passes >= trials ? 1 : centre + margin };
}

const exactLow = remembered((passes, trials) =>
  passes < 1e-6 ? 0 : beta.inv(tail, passes, trials - passes + 1),
);

/** The 95% exact interval of a proportion. Counts may be fractions. */
export function clopperPearson(passes: number, trials: number): Bounds {
  return { low: exactLow(passes, trials), high: 1 - exactLow(trials - passes, trials) };
}

const logWays = remembered((items, chosen) => combinationln(items, chosen));

export interface Count {
  pass: number;
  fail: number;
}

/** Fisher's one-sided exact test: the chance of so few passes in `arm`, were the two alike. */
export function fisherBelow(arm: Count, other: Count): number {
  const drawn = arm.pass + arm.fail;
  const passes = arm.pass + other.pass;
  const fails = arm.fail + other.fail;
  const ways = logWays(passes + fails, drawn);
  let chance = 0;
  for (let pass = Math.max(0, drawn - fails); pass <= arm.pass; pass++) {
    chance += Math.exp(logWays(passes, pass) + logWays(fails, drawn - pass) - ways);
  }
  return Math.min(1, chance);
}

/** Holm's adjustment for the number of tests read, in the order given. */
export function holm(values: readonly number[]): number[] {
  const adjusted = [...values];
  const ranked = values.map((p, place) => ({ p, place })).sort((a, b) => a.p - b.p);
  let largest = 0;
  for (const [rank, { p, place }] of ranked.entries()) {
    largest = Math.max(largest, Math.min(1, p * (values.length - rank)));
    adjusted[place] = largest;
  }
  return adjusted;
}
