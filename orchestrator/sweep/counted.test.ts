import fc from "fast-check";
import { expect, test } from "vitest";
import { countedAttempt } from "./counted.ts";
import { mayTryAgain } from "./remaining.ts";

const tried = (...statuses) => statuses.map((status, at) => ({ cell: 0, attempt: at + 1, status }));
const history = fc.array(
  fc.constantFrom("completed", "curtailed", "infra", "invalid", "not-run", "open"),
  { maxLength: 8 },
);

test.each([
  ["keep", ["infra", "open", "curtailed", "completed"], 3],
  ["fail", ["curtailed", "completed"], 1],
  ["replace", ["curtailed", "completed"], 2],
  ["replace", ["curtailed", "infra", "curtailed"], undefined],
  ["replace", ["curtailed", "curtailed", "curtailed"], 3],
  ["keep", ["not-run", "invalid", "completed"], 2],
])("with onCurtailed: %s, of %j the attempt that counts is %s", (rule, statuses, attempt) => {
  expect(countedAttempt(tried(...statuses), rule)?.attempt).toBe(attempt);
});

test("later attempts never change the one that counts, and no fault ever counts", () => {
  const rule = fc.constantFrom("keep", "replace", "fail");
  const property = fc.property(history, history, rule, (first, later, onCurtailed) => {
    const counted = countedAttempt(tried(...first), onCurtailed);
    fc.pre(counted !== undefined);
    expect(["completed", "curtailed", "invalid"]).toContain(counted.status);
    expect(countedAttempt(tried(...first, ...later), onCurtailed)).toEqual(counted);
  });
  fc.assert(property, { seed: 1 });
});

test("a fault is replaced twice, and `resume` gives a cell its tries again", () => {
  const may = (earlier, ...statuses) =>
    mayTryAgain({ name: "0", task: { kind: "session" }, tried: tried(...statuses) }, { earlier });
  expect(may({}, "infra", "open")).toBe(true);
  expect(may({}, "infra", "open", "infra")).toBe(false);
  expect(may({ 0: 3 }, "infra", "open", "infra")).toBe(true);
  expect(may({}, "not-run")).toBe(false);
  expect(may({ 0: 1 }, "not-run")).toBe(true);
});
