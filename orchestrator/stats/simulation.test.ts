import jStat from "jstat";
import { describe, expect, test } from "vitest";
import { seededRandom } from "./bootstrap.ts";
import { detectableGap } from "./detectable-gap.ts";
import { estimate } from "./estimate.ts";
import { headlineOf, shareOf } from "./score.ts";

const sweeps = 2000;
const singles = (count) => Array(count).fill(1);

/**
 * Each sweep draws its cases' base rates afresh. `preparations` is the half-width of a uniform
 * shift that each rep gives to every case of the treated arm; `uneven` is the same for each case.
 */
function simulate({ families, reps, rates: [from, to], gain, preparations = 0, uneven = 0 }) {
  const random = seededRandom(7);
  const around = (width) => (2 * random() - 1) * width;
  const tally = (id, family, rateAt, prepared) => {
    const sessions = Array.from({ length: reps }, (_, rep) => ({
      rep,
      preparation: prepared ? String(rep) : undefined,
      passed: Number(random() < rateAt(rep)),
      known: 1,
    }));
    return { id, family, sessions, score: shareOf(sessions) };
  };
  const seen = { covered: 0, called: 0, scoreCovered: 0 };
  for (let sweep = 0; sweep < sweeps; sweep++) {
    const shifts = Array.from({ length: reps }, () => around(preparations));
    const cases = families.flatMap((size, family) =>
      Array.from({ length: size }, (_, place) => ({
        id: `${family}-${place}`,
        family: String(family),
        score: from + random() * (to - from),
        effect: gain + around(uneven),
      })),
    );
    const baseline = cases.map(({ id, family, score }) => tally(id, family, () => score));
    const arm = cases.map(({ id, family, score, effect }) =>
      tally(id, family, (rep) => score + effect + shifts[rep], preparations > 0),
    );
    const { low, high } = estimate(arm, baseline);
    seen.covered += Number(low <= gain && gain <= high) / sweeps;
    seen.called += Number(low > 0 || high < 0) / sweeps;
    const own = estimate(baseline);
    const truth = own.method === "cases" ? (from + to) / 2 : headlineOf(cases);
    seen.scoreCovered += Number(own.low <= truth && truth <= own.high) / sweeps;
  }
  return seen;
}

const designs = {
  "24 by 3": { families: Array(8).fill(3), reps: 3 },
  "8 by 3": { families: singles(8), reps: 3 },
  "5 by 3": { families: singles(5), reps: 3 },
  "1 by 5": { families: [1], reps: 5 },
  "families of 1, 2, 3, 6 and 12": { families: [1, 2, 3, 6, 12], reps: 3 },
  "families of 1 and 23": { families: [1, 23], reps: 3 },
};

const settings = {
  "middling rates": { rates: [0.2, 0.8], gain: 0.2 },
  "rates near 0": { rates: [0, 0.06], gain: 0.08 },
  "rates near 1": { rates: [0.9, 0.96], gain: 0.04 },
  "gains that differ by case": { rates: [0.3, 0.6], gain: 0.1, uneven: 0.3 },
  "preparations that differ a little": { rates: [0.3, 0.6], gain: 0.1, preparations: 0.1 },
  "preparations that differ a lot": { rates: [0.4, 0.5], gain: 0.1, preparations: 0.4 },
};

describe.each(Object.entries(designs))("the default interval, at %s", (name, design) => {
  test.each(Object.entries(settings))("holds with %s", (label, setting) => {
    const withGain = simulate({ ...design, ...setting });
    const withNone = simulate({ ...design, ...setting, gain: 0 });
    if (process.env.SHOW_SIMULATION) {
      const figures = [withGain.covered, withNone.called, withGain.called, withGain.scoreCovered];
      process.stdout.write(`${name}, ${label}: ${figures.map((x) => x.toFixed(3)).join(" ")}\n`);
    }
    expect(withGain.covered).toBeGreaterThanOrEqual(0.93);
    expect(withGain.scoreCovered).toBeGreaterThanOrEqual(0.93);
    expect(withNone.called).toBeLessThanOrEqual(0.065);
  });
});

test("24 by 3 finds a 20-point gain at least 65% of the time", () => {
  const { called } = simulate({ ...designs["24 by 3"], ...settings["middling rates"] });
  expect(called).toBeGreaterThanOrEqual(0.65);
});

test("the reliable gap is found about four times in five", () => {
  const { reliable } = detectableGap(singles(24).map((_, id) => ({ family: `${id}`, reps: 3 })));
  const rate = (1 - reliable) / 2;
  const { called } = simulate({ ...designs["24 by 3"], rates: [rate, rate], gain: reliable });
  expect(called).toBeCloseTo(0.8, 1);
});

test("one case by five reps covers every pair of rates, by enumeration", () => {
  const outcomes = [0, 1, 2, 3, 4, 5];
  const tally = (passes) => {
    const sessions = singles(5).map((known, rep) => ({ rep, known, passed: Number(rep < passes) }));
    return [{ id: "a", family: "a", sessions, score: passes / 5 }];
  };
  const pairs = outcomes.flatMap((a) =>
    outcomes.map((b) => ({ a, b, ...estimate(tally(a), tally(b)) })),
  );
  const rates = Array.from({ length: 50 }, (_, step) => 0.01 + step / 50);
  for (const p of rates) {
    for (const q of rates) {
      const chances = pairs
        .filter(({ low, high }) => low <= p - q && p - q <= high)
        .map(({ a, b }) => jStat.binomial.pdf(a, 5, p) * jStat.binomial.pdf(b, 5, q));
      expect(jStat.sum(chances)).toBeGreaterThanOrEqual(0.93);
    }
  }
});
