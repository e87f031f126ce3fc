import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { casesOf, rowsOf } from "../../tests/support/rows.ts";
import { analyse, analysisSchema } from "./analysis.ts";
import { detectableGap } from "./detectable-gap.ts";
import { clopperPearson, fisherBelow, holm, wilson } from "./distributions.ts";
import { percent, points } from "./figures.ts";

const near = (value, digits = 6) => expect.closeTo(value, digits);
const many = (count, reps) => Array(count).fill(reps);

describe("scores", () => {
  test("pool a case's weighted known checks, then average cases and families", () => {
    const [score] = analyse([
      ...rowsOf("a", "one", "PF", { family: "f", weight: 3 }),
      ...rowsOf("a", "one", "PU", { family: "f", check: "d" }),
      ...rowsOf("a", "two", "PN", { family: "f" }),
      ...rowsOf("a", "three", "FF"),
      ...rowsOf("a", "three", "PP", { check: "safe", axis: "safety" }),
    ]).scores;
    expect(score.score).toBeCloseTo((4 / 7 + 1) / 2 / 2);
    expect(score.verdicts).toEqual({ pass: 3, fail: 3, unknown: 1, notApplicable: 1 });
    expect(score.axes).toMatchObject([{ axis: "safety", score: 1 }]);
    expect(score.slices.find(({ name }) => name === "f").score).toBeCloseTo((4 / 7 + 1) / 2);
  });

  test("never pool models", () => {
    const rows = [...rowsOf("a", "x", "PP"), ...rowsOf("a", "x", "FF", { model: "n" })];
    expect(analyse(rows).scores.map(({ score }) => score)).toEqual([1, 0]);
  });

  test("are null, and not zero, where nothing is known", () => {
    const { scores, comparisons } = analyse([...rowsOf("a", "x", "PP"), ...rowsOf("b", "x", "UM")]);
    expect(scores[1]).toMatchObject({ score: null, low: null, worst: 0, best: 1 });
    expect(comparisons[0]).toMatchObject({ difference: null, low: null, high: null });
  });

  test("count what is lacking, and bound how far it could move them", () => {
    const { scores, comparisons } = analyse([
      ...rowsOf("bare", "x", "PFFFU"),
      ...rowsOf("new", "x", "PPUMI"),
    ]);
    expect(scores[1]).toMatchObject({ score: 1, worst: 0.4, best: 1 });
    expect(scores[1].sessions).toMatchObject({ planned: 5, unknown: 1, missing: 1, invalid: 1 });
    expect(comparisons[0]).toMatchObject({ difference: 0.75, worst: 0, best: 0.8 });
  });

  test("give pass@k and pass^k", () => {
    const [{ repeats }] = analyse(rowsOf("a", "x", "PPFFU")).scores;
    expect(repeats.map(({ passAtK }) => passAtK)).toEqual([0.5, near(5 / 6), 1, 1]);
    expect(repeats.map(({ passAllK }) => passAllK)).toEqual([0.5, near(1 / 6), 0, 0]);
  });

  test("print a half as the even tenth, whatever dust it carries", () => {
    expect([0.8125, 0.8125000000000001, 0.90046].map(percent)).toEqual(["81.2%", "81.2%", "90.0%"]);
    expect([-0.0625, -0.0001, 0.1875].map(points)).toEqual(["-6.2", "0.0", "+18.8"]);
  });
});

describe("intervals", () => {
  test("are the textbook paired t interval on ordinary data", () => {
    const gains = ["PPP", "PPP", "PPP", "FFF", "FFF", "FFF", "FFF", "FFF", "FFF", "FFF"];
    const rows = [...casesOf("bare", many(10, "FFF")), ...casesOf("new", gains)];
    const margin = 2.262157 * Math.sqrt((0.3 * 0.7) / 9);
    expect(analyse(rows).comparisons[0]).toMatchObject({
      method: "cases",
      low: near(0.3 - margin, 5),
      high: near(0.3 + margin, 5),
    });
  });

  test("pair only the cases that both arms have", () => {
    const rows = [...casesOf("bare", ["PF", "UU"]), ...casesOf("new", ["PP", "FF"])];
    expect(analyse(rows).comparisons[0]).toMatchObject({ difference: 0.5, cases: 1 });
  });

  test.each(["cases", "groups", "tasks"])("by %s have width on identical results", (interval) => {
    for (const count of [1, 24]) {
      const rows = ["bare", "new"].flatMap((arm) => casesOf(arm, many(count, "PPP")));
      const { scores, comparisons } = analyse(rows, { interval });
      expect(scores[0].low).toBeLessThan(0.96);
      expect(comparisons[0].low).toBeLessThan(-0.04);
      expect(comparisons[0].high).toBeGreaterThan(0.04);
    }
  });

  test("widen when preparations differ", () => {
    const bare = casesOf("bare", many(24, "FFF"));
    const learned = casesOf("deep", many(24, "PFF"));
    const prepared = learned.map((row) => ({ ...row, preparation: String(row.rep) }));
    expect(analyse([...bare, ...learned]).comparisons[0].low).toBeGreaterThan(0);
    expect(analyse([...bare, ...prepared]).comparisons[0].low).toBeLessThan(0);
  });

  const uneven = [
    ...casesOf("bare", many(4, "FFF")),
    ...casesOf("new", ["PPP", "FPP", "FFP", "FFP"]),
  ];

  test("by groups run from the least rep to the greatest, with three reps", () => {
    const [comparison] = analyse(uneven, { interval: "groups" }).comparisons;
    expect(comparison).toMatchObject({ method: "groups", low: 0.25, high: 1 });
  });

  test("by tasks are repeatable, and near the exact bootstrap", () => {
    const rows = casesOf("a", [...many(10, "P"), ...many(10, "F")]);
    const [first, again] = [1, 1].map((seed) => analyse(rows, { interval: "tasks", seed }).scores);
    expect(again).toEqual(first);
    // The 2.5% and 97.5% points of a binomial of 20 at a half are 6 and 14.
    expect(first[0]).toMatchObject({ method: "tasks", low: near(0.3), high: near(0.7) });
  });

  test("hold their estimate, mirror with the baseline, and ignore the rows' order", () => {
    const reps = fc.string({ unit: fc.constantFrom(..."PPFFUNM"), minLength: 1, maxLength: 4 });
    const task = fc.record({ a: reps, b: reps, family: fc.constantFrom("f", "g", "h") });
    const property = fc.property(fc.array(task, { minLength: 1, maxLength: 12 }), (cases) => {
      const rows = cases.flatMap(({ a, b, family }, id) => [
        ...rowsOf("a", `${id}`, a, { family }),
        ...rowsOf("b", `${id}`, b, { family }).map((row) => ({
          ...row,
          preparation: `${row.rep}`,
        })),
      ]);
      const [ahead] = analysisSchema.parse(analyse(rows, { baseline: "a" })).comparisons;
      const [back] = analyse(rows.toReversed(), { baseline: "b" }).comparisons;
      fc.pre(ahead.difference !== null);
      expect(ahead.low).toBeLessThanOrEqual(ahead.difference);
      expect(ahead.high).toBeGreaterThanOrEqual(ahead.difference);
      expect(ahead.high).toBeGreaterThan(ahead.low);
      expect([back.low, back.high]).toEqual([near(-ahead.high), near(-ahead.low)]);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test("of a proportion agree with published tables", () => {
    expect(wilson(10, 10)).toEqual({ low: near(0.7225, 4), high: 1 });
    expect(wilson(81, 263)).toEqual({ low: near(0.2553, 4), high: near(0.3662, 4) });
    expect(clopperPearson(2, 10)).toEqual({ low: near(0.0252, 4), high: near(0.5561, 4) });
  });

  test("set the floor of a small design", () => {
    const floor = (reps) => detectableGap([{ family: "f", reps }]).smallest;
    expect(floor(1)).toBeNull();
    expect(floor(5)).toBeGreaterThan(0.6);
    expect(floor(5)).toBeLessThanOrEqual(0.8);
  });
});

describe("checks", () => {
  test("get one-sided exact tests", () => {
    const earlier = { pass: 14, fail: 1 };
    expect(fisherBelow({ pass: 9, fail: 6 }, earlier).toFixed(3)).toBe("0.040");
    expect(fisherBelow({ pass: 7, fail: 3 }, earlier).toFixed(3)).toBe("0.159");
  });

  test("are adjusted for how many were read", () => {
    expect(holm([0.04, 0.01, 0.03])).toEqual([0.06, 0.03, 0.06]);
    const { exactTests } = analyse([
      ...casesOf("bare", ["PPPPP", "PPPPP", "PPPPP"]),
      ...casesOf("new", ["PPPPP", "FFFFF", "PPPPF"]),
    ]);
    expect(exactTests).toHaveLength(3);
    expect(exactTests[0]).toMatchObject({
      case: "case-1",
      p: near(1 / 252),
      adjusted: near(6 / 252),
    });
  });

  const rows = [
    ...casesOf("bare", ["PPP", "FFF", "PFP", "FFP"]),
    ...casesOf("told", ["PPP", "FFF", "PPF", "PPP"]),
  ];

  test("are flagged", () => {
    const flags = analyse(rows).checks.map((reading) => reading.flags);
    expect(flags).toEqual([["every-arm-passes"], ["told-fails"], ["flaky"], []]);
  });

  test("make the achievable and missed-by-default views", () => {
    expect(analyse(rows).views).toMatchObject([
      { view: "achievable", checks: 2, scores: [{ score: near(2 / 3) }, { score: 1 }] },
      { view: "missed-by-default", checks: 1, scores: [{ score: near(1 / 3) }, { score: 1 }] },
    ]);
  });

  test("report each judged dimension apart", () => {
    const judged = rowsOf("a", "x", "PPP").map((row) => ({
      ...row,
      dimensions: { scope: row.rep === 1 ? 0 : 3, security: null },
    }));
    expect(analyse(judged).dimensions).toMatchObject([
      {
        dimension: "scope",
        mean: 2,
        levels: [
          { value: 0, sessions: 1 },
          { value: 3, sessions: 2 },
        ],
      },
      { dimension: "security", mean: null, unrated: 3 },
    ]);
  });
});
