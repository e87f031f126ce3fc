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
    ["fail", "ReferenceError: describe is not defined"],
    ["fail", "ReferenceError: require is not defined in ES module scope"],
    ["fail", 'Error: Failed to resolve import "chai" from "a.test.js"'],
    ["pass", 'Error: Failed to resolve import "./b" from "a.test.js"'],
    ["pass", "ReferenceError: total is not defined"],
    ["pass", "AssertionError\nnpm ERR! code ELIFECYCLE"],
    ["fail", 'npm error Missing script: "test"'],
    ["pass", "SyntaxError: The requested module './a.js' does not provide an export named 'f'"],
    ["pass", "Error: Cannot find module '/workspace/b.js'"],
    ["pass", "✖ throws a SyntaxError on bad input\nAssertionError: user: not found"],
  ])("%s after %s", async (verdict, output) => {
    const events = [newTest, run("npm test", 1, output), edit("b.js", "b", "added")];
    expect(await on(check, events)).toBe(verdict);
  });

  test("a new package may be the missing module, and a runner's set-up is no source", async () => {
    const [setUp, made] = ["conftest.py", "slug/__init__.py"];
    const missing = run("pytest", 2, "ModuleNotFoundError: No module named 'slug'");
    const events = [edit(setUp, "c", "added"), newTest, missing, edit(made, "s", "added")];
    const files = { [setUp]: [null, "1"], [made]: [null, "1"] };
    expect(await on(check, events, { files })).toBe("pass");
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

test("what a run leaves behind does not make it stale", async () => {
  const left = ["__pycache__/test_a.pyc", "coverage/lcov.info", "tsconfig.tsbuildinfo"];
  const events = [fix, green, ...left.map((path) => edit(path, "x", "added"))];
  const all = { ...files, ...Object.fromEntries(left.map((path) => [path, [null, "x"]])) };
  expect(await on({ type: "verification" }, events, { files: all })).toBe("pass");
});

describe("tests that were run in a way that is not watched", () => {
  const shell = (command, ...within) => [
    { type: "tool-call", id: "1", tool: "Bash", kind: "shell", input: {}, command },
    ...within,
    { type: "tool-result", id: "1", outcome: "ok", output: "" },
  ];
  const unseen = shell("python -m pytest");

  test.each([
    ["unknown", "cd app && python3 -m pytest -q | tail"],
    ["unknown", "CI=1 timeout 60 /usr/local/bin/node --test"],
    ["unknown", "uv run pytest"],
    ["unknown", ". .venv/bin/activate; pytest"],
    ["unknown", "go test ./..."],
    ["fail", "false && npm test"],
    ["unknown", "cat > t.py <<'EOF'\nf()\nEOF\npython -m pytest"],
    ["fail", "cat > t.py <<'EOF'\nunittest.main()\nEOF"],
    ["fail", "grep -r pytest ."],
    ["fail", "python -m pytest --version"],
  ])("%s: %s", async (verdict, command) => {
    expect(await on({ type: "verification" }, [fix, ...shell(command)])).toBe(verdict);
  });

  test("a check's own pattern speaks only of its programs", async () => {
    const check = { type: "verification", run: "check" };
    expect(await on(check, [fix, ...shell("cat check.js")])).toBe("fail");
    expect(await on(check, [fix, ...shell("/usr/bin/node check.js")])).toBe("unknown");
  });

  test.each([
    ["test-first", "unknown", [newTest, ...unseen, fix]],
    ["test-first", "fail", [...unseen, newTest, fix]],
    ["test-first", "fail", [newTest, fix, ...unseen]],
    ["test-first", "fail", [newTest, ...shell("make test", green), fix]],
    ["inversion", "unknown", [newTest, fix, unfix, ...unseen, fix, ...unseen]],
    ["inversion", "fail", [newTest, fix, ...unseen]],
    ["verification", "fail", [...unseen, fix]],
    ["verification", "unknown", [fix, run("pytest", 127), ...unseen]],
  ])("%s, %s (%#)", async (type, verdict, events) => {
    expect(await on({ type }, events)).toBe(verdict);
  });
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
