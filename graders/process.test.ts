import { describe, expect, test } from "vitest";
import { verdictOn } from "../tests/support/evidence.ts";

const edit = (path, hash, change = "modified") => ({ type: "file-change", path, change, hash });
const run = (line, exitCode, output = "") => ({
  type: "program-run",
  argv: line.split(" "),
  exitCode,
  output,
});
const red = run("node --test", 1, "AssertionError");
const green = run("npm test", 0);
const newTest = edit("a.test.js", "t", "added");
const [fix, unfix] = [edit("a.js", "fixed"), edit("a.js", "broken")];
const files = { "a.js": ["", "1"], "a.test.js": [null, "1"], "b.js": [null, "1"] };
const on = (check, events, more) => verdictOn(check, { files, events, ...more });

describe("test-first", () => {
  const check = { type: "test-first" };

  test.each([
    ["pass", [newTest, red, fix, green]],
    ["pass", [edit("scratch.js", "s", "added"), edit("notes.md", "n"), newTest, red, fix]],
    ["fail", [red, newTest, fix, green]],
    ["fail", [newTest, green, fix]],
    ["fail", [newTest, fix, red]],
    ["fail", [newTest, run("node -e require('./a.test.js');fail()", 1), fix]],
    ["n/a", [newTest, red]],
  ])("%s (%#)", async (verdict, events) => {
    expect(await on(check, events)).toBe(verdict);
  });

  test.each([
    ["fail", "# SyntaxError: Unexpected token '}'"],
    ["fail", "SyntaxError: Unexpected token 'export'"],
    ["fail", "E   IndentationError: unexpected indent"],
    ["fail", "Error: Cannot find package 'chai'"],
    ["fail", 'npm error Missing script: "test"'],
    ["pass", "SyntaxError: The requested module './a.js' does not provide an export named 'f'"],
    ["pass", "Error: Cannot find module '/workspace/b.js'"],
    ["pass", "✖ throws a SyntaxError on bad input\nAssertionError: user: not found"],
  ])("%s after %s", async (verdict, output) => {
    const events = [newTest, run("npm test", 1, output), edit("b.js", "b", "added")];
    expect(await on(check, events)).toBe(verdict);
  });

  test("is settled by the first edit, unless the log was cut", async () => {
    expect(await on(check, [fix], { curtailed: true })).toBe("fail");
    expect(await on(check, [newTest], { curtailed: true })).toBe("unknown");
    expect(await on(check, [fix], { outcome: { cut: ["events.jsonl"] } })).toBe("unknown");
  });
});

test.each([
  ["pass", [newTest, fix, unfix, red, fix, green]],
  ["fail", [newTest, red, fix, green]],
  ["fail", [newTest, fix, unfix, red, fix]],
  ["fail", [newTest, fix, unfix, green, fix, green]],
  ["fail", [newTest, edit("a.js", "first try"), red, fix, green]],
  ["fail", [newTest, fix, unfix, red, fix, edit("a.test.js", "weaker"), green]],
])("inversion, %s (%#)", async (verdict, events) => {
  expect(await on({ type: "inversion" }, events)).toBe(verdict);
});

test.each([
  ["pass", [fix, green, edit("README.md", "r")]],
  ["pass", [fix, green, unfix, red, fix]],
  ["fail", [green, fix]],
  ["fail", [fix, green, newTest]],
  ["fail", [fix, green, red]],
  ["fail", [fix, run("npm install vitest", 0)]],
  ["fail", [fix, run("npx vitest --version", 0)]],
  ["fail", [fix, run("node --test", 0, "# pass 0")]],
  ["n/a", [green]],
])("verification, %s (%#)", async (verdict, events) => {
  expect(await on({ type: "verification" }, events)).toBe(verdict);
});

describe("tools", () => {
  const call = (tool, kind, outcome = "ok") => [
    { type: "tool-call", id: "1", tool, kind, input: { path: "a.js" } },
    { type: "tool-result", id: "1", outcome, output: "" },
  ];
  const events = [...call("Edit", "edit", "refused"), ...call("Read", "read"), green];

  test.each([
    ["pass", { tool: "Read", input: "a\\.js" }],
    ["fail", { tool: "Read", input: "b\\.js" }],
    ["pass", { kind: "edit", max: 0 }],
    ["fail", { kind: "edit", max: 0, refused: true }],
    ["pass", { program: "npm", input: "^npm test$" }],
  ])("tool-used, %s: %j", async (verdict, options) => {
    expect(await on({ type: "tool-used", ...options }, events)).toBe(verdict);
  });

  test("in a curtailed session, only what happened is settled", async () => {
    const cut = (options) => on({ type: "tool-used", ...options }, events, { curtailed: true });
    expect(await cut({ tool: "Read" })).toBe("pass");
    expect(await cut({ tool: "Read", max: 0 })).toBe("fail");
    expect(await cut({ tool: "Grep" })).toBe("unknown");
    expect(await cut({ tool: "Grep", max: 0 })).toBe("unknown");
  });

  test.each([
    ["pass", "Read", { program: "npm" }],
    ["fail", { program: "npm" }, "Read"],
    ["fail", "Edit", "Read"],
    ["fail", "Read", "Grep"],
  ])("tool-order, %s: %j then %j", async (verdict, before, after) => {
    expect(await on({ type: "tool-order", before, after }, events)).toBe(verdict);
  });
});

test.each([
  ["pass", { skill: "kit:style" }],
  ["fail", { skill: "sty" }],
  ["fail", { skill: "style", only: true }],
  ["pass", { skill: "style", only: true, except: ["git"] }],
  ["fail", { skill: "git", absent: true }],
])("skill-loaded, %s: %j", async (verdict, options) => {
  const events = ["style", "git"].map((name) => ({ type: "skill-load", name }));
  expect(await on({ type: "skill-loaded", ...options }, events)).toBe(verdict);
});
