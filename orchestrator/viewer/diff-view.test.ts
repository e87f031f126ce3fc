import { createTwoFilesPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { diffView } from "./diff-view.ts";

test("each shown line has the number that it has in the new file", () => {
  const decoys = ["a", "b", "", "++ b/x", "-- a/x", "@@ -1 +9 @@", "\rdiff --git a/x b/x"];
  const lines = fc.array(fc.constantFrom(...decoys), { maxLength: 30 });
  const textOf = (all) => all.map((line) => `${line}\n`).join("");
  const property = fc.property(lines, lines, (before, after) => {
    const patch = createTwoFilesPatch("a/x b/y", "b/x b/y", textOf(before), textOf(after));
    const files = diffView(`diff --git a/x b/y b/x b/y\n${patch}`);
    expect(files.map(({ path }) => path)).toEqual(["x b/y"]);
    const count = (kind) => files[0].lines.filter((line) => line.kind === kind).length;
    expect(count("added") - count("removed")).toBe(after.length - before.length);
    for (const { number, text } of files[0].lines) {
      if (number) expect(text.slice(1)).toBe(after[number - 1]);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("a quoted path is given as a verdict names it", () => {
  const files = diffView('diff --git "a/say \\"hi\\"" "b/say \\"hi\\""\nnew file mode 100644\n');
  expect(files).toEqual([
    { path: 'say "hi"', lines: [{ kind: "remark", text: "new file mode 100644" }] },
  ]);
});
