import { applyPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { lineDiff } from "./line-diff.ts";

const applied = (before, after) => applyPatch(before, `--- a\n+++ b\n${lineDiff(before, after)}`);

test("the hunks turn one text into the other", () => {
  const text = fc.array(fc.constantFrom("a", "b", "-", "\n", "\n")).map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, text, (before, after) => applied(before, after) === after),
    { seed: 1 },
  );
});

test("so do those of a change too large to compare line by line", () => {
  const numbered = (word) => Array.from({ length: 1500 }, (_, index) => word + index).join("\n");
  expect(applied(numbered("old"), `${numbered("new")}\n`)).toBe(`${numbered("new")}\n`);
  expect(applied("", numbered("a") + numbered("b"))).toBe(numbered("a") + numbered("b"));
});
