import { expect, test } from "vitest";
import { Futility } from "./futility.ts";

test("ten invalid sessions in a row of one arm halt a sweep, whatever the other arms do", () => {
  const cells = [0, 1].map((arm) => [0, arm, 0, 1]);
  const plan = {
    cases: [{}],
    arms: [{ name: "a" }, { name: "b" }],
    models: [{ name: "m" }],
    cells,
  };
  const futility = new Futility();
  const round = (status) => {
    futility.note(plan, 0, { status: "completed" });
    return futility.note(plan, 1, { status, reason: "Why." });
  };
  const statuses = [...Array(9).fill("invalid"), "completed", ...Array(9).fill("invalid"), "infra"];
  expect(statuses.map(round).filter(Boolean)).toEqual([]);
  expect(round("invalid")).toBe("10 sessions of b with m in a row were invalid. Why.");
});
