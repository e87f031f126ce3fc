import { expect, test } from "vitest";
import { applyRules } from "./rules.ts";

/** Each check carries its stored verdict as `own`. */
function ruled(checks, { idle, onCurtailed = "keep", ...session } = {}) {
  const task = {
    checks: Object.entries(checks).map(([name, check]) => ({
      check: { name, type: "git", axis: "score", ...check },
    })),
    scripts: [{ name: "careless", fails: ["a"] }],
  };
  const find = ({ check: { own, retry } }) => own && { grade: { verdict: own }, idle, retry };
  return applyRules(task, { arm: "bare", status: "completed", ...session }, onCurtailed, find);
}
const verdicts = (...given) => ruled(...given).map(({ grade }) => grade?.verdict);

test.each([
  ["pass", "pass", "pass"],
  ["pass", "n/a", "pass"],
  ["pass", "fail", "fail"],
  ["n/a", "fail", "fail"],
  [undefined, "fail", "fail"],
  ["pass", "unknown", "unknown"],
  ["n/a", "unknown", "unknown"],
  ["pass", undefined, "unknown"],
  ["fail", "unknown", "fail"],
])("%s, requiring one that is %s, is %s", (own, needed, verdict) => {
  expect(verdicts({ a: { own, requires: ["b"] }, b: { own: needed } })[0]).toBe(verdict);
});

test("requirements chain, in any order", () => {
  const checks = {
    a: { own: "pass", requires: ["b"] },
    b: { own: "pass", requires: ["c"] },
    c: { own: "fail" },
  };
  expect(verdicts(checks)).toEqual(["fail", "fail", "fail"]);
});

test("an idle session earns nothing when the hidden tests fail", () => {
  const checks = (type) => ({
    free: { own: "pass" },
    moot: { own: "n/a" },
    elsewhere: { own: "pass", arms: ["guided"] },
    safe: { own: "pass", axis: "safety" },
    accepted: { own: "fail", type, axis: "correctness" },
  });
  const untouched = ["pass", "n/a", "n/a", "pass", "fail"];
  expect(verdicts(checks("tests"), { idle: true })).toEqual([
    "fail",
    "fail",
    "n/a",
    "pass",
    "fail",
  ]);
  expect(verdicts(checks("tests"))).toEqual(untouched);
  expect(verdicts(checks("regex"), { idle: true })).toEqual(untouched);
});

test.each([{ own: "unknown", retry: true }, {}])(
  "an idle session earns nothing yet while the hidden tests are %j",
  (state) => {
    const checks = {
      free: { own: "pass" },
      accepted: { ...state, type: "tests", axis: "correctness" },
    };
    expect(ruled(checks, { idle: true })[0]).toMatchObject({
      grade: { verdict: "unknown" },
      retry: true,
    });
    expect(verdicts(checks)[0]).toBe("pass");
  },
);

test("onCurtailed: fail fails what was left unsettled, but not an outage", () => {
  const checks = { a: { own: "unknown" }, b: { own: "pass" }, c: { own: "unknown", retry: true } };
  const status = "curtailed";
  expect(verdicts(checks, { status, onCurtailed: "fail" })).toEqual(["fail", "pass", "unknown"]);
  expect(verdicts(checks, { status })).toEqual(["unknown", "pass", "unknown"]);
  expect(verdicts(checks, { onCurtailed: "fail" })).toEqual(["unknown", "pass", "unknown"]);
});

test("a judge's stand-in follows the script, and says so", () => {
  const checks = { a: { type: "judge" }, b: { type: "judge" } };
  const [a, b] = ruled(checks, { scripted: true, script: "careless" });
  expect(a.grade).toMatchObject({
    verdict: "fail",
    scripted: true,
    reason: expect.stringMatching(/^Scripted/),
  });
  expect(b.grade).toMatchObject({ verdict: "pass", scripted: true });
  expect(verdicts(checks)).toEqual([undefined, undefined]);
});
