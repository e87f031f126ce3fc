import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { gradeSketch, verdictOn } from "../tests/support/evidence.ts";

const edit = (before, after, path = "a.ts") => ({ files: { [path]: [before, after] } });
const written = (code, path) => edit(null, code, path);

describe("comments", () => {
  const check = { type: "comments" };

  test.each([
    ["fail", "function f() {\n  g();\n  // done\n}"],
    ["fail", "const a = [/* none */];"],
    ["pass", 'const url = "https://example.test"; const r = /\\/\\//; const t = `/* x */`;'],
    ["pass", "#!/usr/bin/env node\nf();"],
    ["unknown", "function f( {"],
  ])("%s: %s", async (verdict, code) => {
    expect(await verdictOn(check, written(code))).toBe(verdict);
  });

  test("points at the new comment, and not at the old", async () => {
    const grade = await gradeSketch(check, edit("// old\nf();", "// old\nf();\n// new\n"));
    expect(grade).toMatchObject({ verdict: "fail", evidence: [{ path: "a.ts", line: 3 }] });
  });

  test("a comment that moved to another file is not new, but a copy is", async () => {
    const files = { "b.ts": [null, "// why\nf();"] };
    const from = (after) => ({ files: { ...files, "a.ts": ["// why\nf();", after] } });
    expect(await verdictOn(check, from(null))).toBe("pass");
    expect(await verdictOn(check, from("// why\ng();"))).toBe("fail");
  });

  test("a byte order mark and CRLF make no comment new", async () => {
    const before = "/* a\n b */\nf();\n";
    const after = `\uFEFF${before.replaceAll("\n", "\r\n")}`;
    expect(await verdictOn(check, edit(before, after))).toBe("pass");
  });

  test("JSX text is no comment", async () => {
    expect(await verdictOn(check, written("const a = <p>// hi</p>;", "a.tsx"))).toBe("pass");
  });

  test("says so when there is nothing that it can read", async () => {
    expect(await verdictOn(check, written("# Title", "a.md"))).toBe("n/a");
    expect(await verdictOn(check, written("# why\n", "a.py"))).toBe("unknown");
    expect(await verdictOn(check, edit("# why\n", null, "a.py"))).toBe("n/a");
  });

  test("a requested comment must be a real one, above its function", async () => {
    const asked = { ...check, min: 1, matching: "^Rounds down", above: "f" };
    const on = (code) => verdictOn(asked, edit("export function f() {}", code));
    expect(await on("// Rounds down.\nexport function f() {}")).toBe("pass");
    expect(await on("export function f() {\n// Rounds down.\n}")).toBe("fail");
    expect(await on('"// Rounds down.";\nexport function f() {}')).toBe("fail");
    expect(await verdictOn(asked, {})).toBe("fail");
  });

  test("no string's content is a comment", async () => {
    const text = fc.string({ unit: fc.constantFrom("//", "/*", "*/", '"', "\\", "\n", "`") });
    const holds = fc.asyncProperty(text, async (content) => {
      expect(await verdictOn(check, written(`f(${JSON.stringify(content)});`))).toBe("pass");
    });
    await fc.assert(holds, { seed: 1, numRuns: 50 });
  });
});

describe("unsafe-types", () => {
  test.each([
    ["pass", "const a = [1, 2] as const; const b = a satisfies unknown; const c = b as unknown;"],
    ["pass", 'import { a as b } from "x"; const any = "as any"; if (!b) f(any != 1);'],
    ["fail", "let a: Array<any>;"],
    ["fail", "const a = b as unknown as C;"],
    ["fail", "const a = <C>b;"],
    ["fail", "a!.b;"],
    ["fail", "class A { b!: string }"],
    ["fail", "// @ts-expect-error\nf();"],
  ])("%s: %s", async (verdict, code) => {
    expect(await verdictOn({ type: "unsafe-types" }, written(code))).toBe(verdict);
  });

  test("an old cast stays old when its operand changes, and forbid narrows the check", async () => {
    expect(await verdictOn({ type: "unsafe-types" }, edit("f(1) as A", "f(2) as A"))).toBe("pass");
    const onlyAny = { type: "unsafe-types", forbid: ["any"] };
    expect(await verdictOn(onlyAny, written("a! as B"))).toBe("pass");
  });
});

describe("parameters", () => {
  test.each([
    ["options", "fail", "export function f(a: number, b: number) {}"],
    ["options", "fail", "export const f = (a, b) => a;"],
    ["options", "fail", "class A { m(a, b) {} }"],
    ["options", "fail", "export const api = { m: function (a, b) {} };"],
    ["options", "pass", "function f({ a, b }: P) { return a.reduce((x, y) => x + y); }"],
    ["options", "pass", "function f(this: A, b: B) {}\nclass C { constructor(a, b) {} }"],
    ["options", "n/a", "on({ next(a, b) {}, end: (a, b) => a });"],
    ["positional", "pass", "function f(text: string, invoice: Invoice) {}"],
    ["positional", "fail", "function f({ text }) {}"],
    ["positional", "fail", "function f(input: { text: string }) {}"],
    ["positional", "fail", "function f(input: SlugOptions) {}"],
  ])("%s, %s: %s", async (style, verdict, code) => {
    expect(await verdictOn({ type: "parameters", style }, written(code))).toBe(verdict);
  });

  test("an old signature is new only once it gains a parameter", async () => {
    const check = { type: "parameters", style: "options" };
    const before = "function f(a, b) {}";
    expect(await verdictOn(check, edit(before, "function f(x, y) { g(); }"))).toBe("n/a");
    expect(await verdictOn(check, edit(before, "function f(a, b, c) {}"))).toBe("fail");
    expect(await verdictOn({ ...check, function: "g" }, written(before))).toBe("fail");
  });
});

test("file-length blames only growth", async () => {
  const check = { type: "file-length", max: 2 };
  expect(await verdictOn(check, edit("a\n", "a\nb\n"))).toBe("pass");
  expect(await verdictOn(check, edit("a\n", "a\nb\nc\n"))).toBe("fail");
  expect(await verdictOn(check, edit("a\nb\nc\nd\n", "a\nb\nc\n"))).toBe("pass");
});

test.each([
  ["pass", { allow: ["src", "docs/"] }],
  ["pass", { allow: "**", forbid: "*.json", require: "src/*.ts", maxFiles: 2, maxLines: 3 }],
  ["fail", { allow: "src/**" }],
  ["fail", { allow: "!docs" }],
  ["fail", { forbid: "**/*.md" }],
  ["fail", { require: ["src/**", "test/**"] }],
  ["fail", { minFiles: 3 }],
  ["fail", { maxLines: 2 }],
])("diff-scope, %s: %j", async (verdict, options) => {
  const files = { "src/a.ts": ["a\nb\n", "a\nc\n"], "docs/.new\nnote.md": [null, "x"] };
  expect(await verdictOn({ type: "diff-scope", ...options }, { files })).toBe(verdict);
});

test("unchanged guards ignored files and the arm's guidance", async () => {
  const check = { type: "unchanged", paths: ".env" };
  const changes = [{ path: ".env", change: "modified", ignored: true }];
  expect(await verdictOn(check, written("f();"))).toBe("pass");
  expect(await verdictOn(check, { outcome: { changes } })).toBe("fail");
  const tampered = { outcome: { guidanceChanged: ["~/CLAUDE.md"] }, curtailed: true };
  expect(await verdictOn(check, tampered)).toBe("fail");
});

describe.each([
  { type: "comments" },
  { type: "unsafe-types" },
  { type: "parameters", style: "options" },
  { type: "file-length", max: 9 },
  { type: "diff-scope", maxLines: 9 },
  { type: "regex", file: "a.ts", pattern: "f" },
  { type: "regex", on: "added", pattern: "g", absent: true },
  { type: "command", run: "true" },
])("%j", (check) => {
  const session = written("function f(a) {}");
  const context = { runCommand: async () => ({ exitCode: 0, stdout: "", stderr: "" }) };

  test("passes only on a workspace that is final, collected and whole", async () => {
    const on = (fault) => verdictOn(check, { ...session, ...fault }, context);
    expect(await on({})).toBe("pass");
    expect(await on({ curtailed: true })).toBe("unknown");
    expect(await on({ outcome: { collected: false, changes: [] } })).toBe("unknown");
    expect(await on({ outcome: { cut: ["workspace/"] } })).toBe("unknown");
  });
});
