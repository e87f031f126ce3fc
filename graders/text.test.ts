import fc from "fast-check";
import { expect, test } from "vitest";
import { gradeSketch, verdictOn } from "../tests/support/evidence.ts";
import { checkTypes } from "./registry.ts";
import { countSentences } from "./sentences.ts";

test.each([
  ["pass", { pattern: "\\b1\\b" }],
  ["fail", { pattern: "returns" }],
  ["pass", { pattern: "returns", flags: "i" }],
  ["pass", { pattern: "2", absent: true }],
  ["fail", { pattern: "1", max: 0 }],
  ["pass", { pattern: "1", min: 2, max: 2 }],
  ["fail", { pattern: "2", max: 3 }],
])("regex on the reply, %s: %j", async (verdict, options) => {
  const session = { reply: "Returns 1, not 10." };
  expect(await verdictOn({ type: "regex", ...options }, session)).toBe(verdict);
});

test("`added` holds only the new lines, and `file` all of them", async () => {
  const session = { files: { "a.js": ["old\n", "old\nnew\n"], "b.js": ["gone\n", null] } };
  const on = (options) => gradeSketch({ type: "regex", ...options }, session);
  expect((await on({ on: "added", pattern: "old|gone" })).verdict).toBe("fail");
  expect((await on({ on: "added", pattern: "new" })).verdict).toBe("pass");
  expect((await on({ file: "./a.js", pattern: "new" })).evidence).toEqual([
    { path: "a.js", line: 2 },
  ]);
  expect((await on({ file: "b.js", pattern: "x", absent: true })).verdict).toBe("fail");
});

test("a pattern that backtracks for ever is unknown", async () => {
  const grade = await gradeSketch(
    { type: "regex", pattern: "^(a+)+$" },
    { reply: `${"a".repeat(80)}!` },
  );
  expect(grade).toMatchObject({
    verdict: "unknown",
    reason: expect.stringMatching(/did not finish/),
  });
});

test("a curtailed session is judged only on the turns that ended", async () => {
  const session = { turns: ["One.", "Two."], reply: "Short.", curtailed: true };
  expect(await verdictOn({ type: "words", max: 5 }, session)).toBe("unknown");
  expect(await verdictOn({ type: "words", max: 5, turn: 1 }, session)).toBe("pass");
});

test("words are runs of non-space characters, and an empty reply is not a short one", async () => {
  const on = (reply) => verdictOn({ type: "words", max: 3 }, { reply });
  expect(await on(" a\tb-c\n\n```")).toBe("pass");
  expect(await on("a b c d")).toBe("fail");
  expect(await on(" ")).toBe("fail");
});

test.each([
  [1, "It reads v1.2 of a.ts, e.g. with `f(). g()`."],
  [1, "Trim spaces (tabs, etc.) and dots, etc. before parsing."],
  [2, "It trims spaces, etc. Nothing else changed."],
  [1, "One sentence\nover two lines"],
  [2, 'It said "no." npm then failed!'],
  [3, "# Changes\n- [x] one\n1. two"],
  [2, "Run it:\r\n```\r\na. b. c.\r\n```\r\nDone."],
  [0, "...\n\n---"],
])("%i sentences in %j", (count, text) => {
  expect(countSentences(text)).toBe(count);
});

test("sentences add up over paragraphs", () => {
  const text = fc.string({ unit: fc.constantFrom("word", " ", ". ", "\n", "- ", "?") });
  const adds = fc.property(text, text, (a, b) => {
    expect(countSentences(`${a}\n\n${b}`)).toBe(countSentences(a) + countSentences(b));
  });
  fc.assert(adds, { seed: 1 });
});

test.each([
  ["regex", { pattern: "(" }, /Invalid regular expression/],
  ["regex", { pattern: "a", file: "../secret" }, /inside the workspace/],
  ["regex", { pattern: "a", on: "diff", file: "a" }, /goes with/],
  ["regex", { pattern: "a", on: "file" }, /Name the file/],
  ["words", {}, /Give min/],
  ["words", { min: 3, max: 2 }, /above max/],
  ["words", { max: 2, mxa: 3 }, /mxa/],
  ["command", { run: "true", timeout: "soon" }, /Expected a time/],
  ["tool-used", { tool: "Bash", kind: "shell" }, /exactly one/],
  ["judge", {}, /Give criteria/],
])("%s refuses %j", (type, options, message) => {
  expect(() => checkTypes.get(type).options.parse(options)).toThrow(message);
});
