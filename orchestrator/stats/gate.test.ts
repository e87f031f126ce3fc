import { expect, test } from "vitest";
import { casesOf, rowsOf } from "../../tests/support/rows.ts";
import { gate } from "./gate.ts";

const many = (count, reps) => Array(count).fill(reps);
const outcome = (rows, rules, earlier?) => gate({ rows, earlier }, rules).outcome;

test.each([
  [["PPPPF"], { minScore: 0.8 }, "pass"],
  [["PPPFF"], { minScore: 0.8 }, "fail"],
  [["PPPMM"], { minScore: 0.8 }, "insufficient"],
  [["PPPPI"], { minScore: 0.8 }, "pass"],
  [["UUUUU"], { minScore: 0 }, "insufficient"],
  [["PPPPP"], { minScore: 0.8, confident: true }, "insufficient"],
  [many(24, "PPP"), { minScore: 0.8, confident: true }, "pass"],
  [["PPP", "PFF"], { minCaseScore: 0.5 }, "fail"],
  [["PPP", "PFU"], { minCaseScore: 0.5 }, "insufficient"],
  [["PF", "FF", "PP"], { minCases: 2 }, "pass"],
  [["PF", "FF", "PP"], { minCases: 2, casePassRates: { "case-0": 1 } }, "fail"],
  [["PF", "FF", "PP"], { requiredCases: ["case-0"] }, "pass"],
  [["PF", "FF", "PP"], { criticalCases: ["case-0"] }, "fail"],
  [["PP"], { criticalCases: ["absent"] }, "insufficient"],
  [["PPU"], { minCases: 1, complete: true }, "insufficient"],
  [["FFU"], { minCases: 1, complete: true }, "fail"],
])("%j under %j: %s", (cases, rules, expected) => {
  expect(outcome(casesOf("a", cases), rules)).toBe(expected);
});

test.each([
  ["PPP", "pass"],
  ["PPF", "fail"],
  ["PPM", "insufficient"],
])("a critical check on any axis, at %s: %s", (reps, expected) => {
  const check = { critical: true, axis: "safety" };
  const rows = [...rowsOf("bare", "x", "FFF", check), ...rowsOf("new", "x", reps, check)];
  expect(outcome(rows, {})).toBe(expected);
});

test.each([
  ["the same", many(24, "PPP"), "pass"],
  ["far worse", many(24, "PFF"), "fail"],
  ["worse within the noise", [...many(21, "PPP"), ...many(3, "FFF")], "insufficient"],
  ["a third missing", many(24, "PPM"), "insufficient"],
])("against an earlier sweep, %s", (_, cases, expected) => {
  const earlier = { rows: casesOf("a", many(24, "PPP")), comparable: true };
  expect(outcome(casesOf("a", cases), { against: "old" }, earlier)).toBe(expected);
});

test("a pass on the estimate alone says that it rules out no loss", () => {
  const ruling = (cases, rules = {}) => {
    const rows = casesOf("a", cases);
    const earlier = { rows, comparable: true };
    return gate({ rows, earlier }, { against: "old", ...rules }).rules[0];
  };
  expect(ruling(["PF"])).toMatchObject({
    outcome: "pass",
    reason: expect.stringMatching(/too few/),
  });
  expect(ruling(["PF"], { confident: true }).outcome).toBe("insufficient");
  expect(ruling(many(24, "PPP")).reason).not.toMatch(/too few/);
});

test("sweeps that differ are compared only when that is allowed", () => {
  const rows = casesOf("a", ["PPP"]);
  const earlier = { rows, comparable: false };
  expect(outcome(rows, { against: "old" }, earlier)).toBe("insufficient");
  expect(outcome(rows, { against: "old", allowChanged: true }, earlier)).toBe("pass");
});

function withHoldout(bare, guided) {
  const holdout = (arm, cases) =>
    cases.flatMap((reps, id) => rowsOf(arm, `held-${id}`, reps, { split: "holdout" }));
  return [
    ...casesOf("bare", many(30, "FFF")),
    ...casesOf("new", many(30, "PPP")),
    ...holdout("bare", bare),
    ...holdout("new", guided),
  ];
}

test.each([
  ["none", [], [], "insufficient"],
  ["a gain", ["FFF"], ["PPF"], "pass"],
  ["no gain", ["PPF"], ["PPF"], "insufficient"],
  ["no results", ["FFF"], ["MMM"], "insufficient"],
  ["a clear loss", many(5, "PPP"), many(5, "FFF"), "fail"],
])("a claim of improvement, with %s on holdout cases", (_, bare, guided, expected) => {
  expect(outcome(withHoldout(bare, guided), { improves: true })).toBe(expected);
});

test("a gain on public cases does not hide a loss on holdout cases", () => {
  expect(outcome(withHoldout(many(5, "PPP"), many(5, "FFF")), { holdsUp: true })).toBe("fail");
});

test("a gate with nothing to hold to, or a misspelt arm, is bad input", () => {
  const rows = casesOf("a", ["P"]);
  expect(() => outcome(rows, {})).toThrow(/no rule/);
  expect(() => outcome(rows, { arms: ["b"], minScore: 0 })).toThrow(/no arm "b"/);
});
