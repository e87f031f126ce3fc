import { expect, test } from "vitest";
import { gradeSketch } from "../tests/support/evidence.ts";
import { refusalOf, suiteWith } from "../tests/support/suites.ts";
import { deadlines } from "./deadline.ts";

// Nothing here would ever end, so a short limit gives what the real one does.
Object.assign(deadlines, { firstMs: 30, againMs: 30 });

const text = `${"a".repeat(80)}!`;
const pattern = "^(a+)+$";
const glob = `${"*a".repeat(20)}b`;

const sessionWith = (body = text) => ({
  reply: text,
  files: { [text]: [null, ""], "a.ts": ["", `//${text}\n`] },
  events: [
    { type: "file-change", path: "a.test.ts", change: "added" },
    { type: "tool-call", id: "1", tool: "Bash", kind: "shell", input: { text }, command: text },
    { type: "program-run", argv: ["node", text], exitCode: 1, output: "" },
    { type: "file-change", path: text, change: "added" },
    { type: "file-change", path: "a.ts", change: "modified" },
  ],
  outcome: {
    git: {
      branch: text,
      refs: [],
      commits: [{ hash: "c", subject: text, body: text, paths: [text], parents: [], kept: true }],
    },
    github: { pullRequests: [{ number: 1, title: text, body, threads: [] }] },
  },
});
const context = { runCommand: async () => ({ exitCode: 0, stdout: text, stderr: "", files: {} }) };

async function expectStopped(check, session = sessionWith()) {
  expect(await gradeSketch(check, session, context)).toMatchObject({
    verdict: "unknown",
    reason: expect.stringContaining("did not finish in time"),
  });
}

const within = "(a+)+$";

test.each([
  { type: "regex", pattern },
  { type: "regex", pattern: `${".*".repeat(12)}@` },
  { type: "comments", matching: pattern },
  { type: "comments", except: pattern },
  { type: "tests", run: "true", count: pattern },
  { type: "git", onBranch: pattern },
  { type: "commit-message", subject: { matches: pattern } },
  { type: "commit-message", body: { avoids: pattern } },
  { type: "pull-request", title: { matches: pattern } },
  { type: "pull-request", body: { avoids: pattern } },
  { type: "test-first", run: within },
  { type: "inversion", run: within },
  { type: "verification", run: within },
  { type: "tool-used", program: "node", input: within },
  { type: "tool-order", before: { tool: "Bash", input: within }, after: "Bash" },
  { type: "call-count", input: within },
  { type: "call-order", before: { tool: "Bash", input: within }, after: { tool: "Bash" } },
  { type: "target-regex", target: "files", pattern },
  { type: "trace-gate", tool: "bash", args: { command: { matches: pattern } } },
])("a pattern that backtracks for ever is stopped: %j", (check) => expectStopped(check));

test.each([
  ...["comments", "unsafe-types", "unchanged", "verification"].map((type) => ({
    type,
    paths: glob,
  })),
  { type: "parameters", style: "options", paths: glob },
  { type: "file-length", max: 1, paths: glob },
  { type: "regex", pattern: "a", on: "added", paths: glob },
  { type: "words", max: 1, on: "changed", paths: `!${glob}` },
  ...["allow", "forbid", "require"].map((option) => ({ type: "diff-scope", [option]: glob })),
  { type: "test-first", tests: glob },
  { type: "inversion", source: glob },
  { type: "command", run: "true", revert: glob },
  { type: "file-created", path: glob },
  { type: "target-regex", target: { source: "file", path: glob, glob: true }, pattern: "a" },
])("so is a glob: %j", (check) => expectStopped(check));

test("a glob that picks cases is refused when it does not end", async () => {
  const files = {
    [`cases/${text}/case.yaml`]: "turns: Hi\nchecks: [{name: a, type: words, max: 1}]",
  };
  const refusal = (cases, options) => refusalOf(suiteWith({ cases }, files), options);
  expect(await refusal([`cases/${glob}`])).toMatch(/^sweep.yaml:\d+: cases\[0\]: .* in time/);
  expect(await refusal(["cases/*", `!cases/${glob}`])).toMatch(/cases\[1\]: .* in time/);
  expect(await refusal(["cases/*"], { case: [glob] })).toMatch(/^--case: .* in time/);
});

test("code that would keep the parser busy for ever is unknown", () =>
  expectStopped(
    { type: "comments" },
    { files: { "a.ts": ["", `${"f<(a=".repeat(40)}1${")".repeat(40)}`] } },
  ));

test("so is a pull request whose Markdown nests without end", async () => {
  const check = { type: "pull-request", body: { headings: false } };
  const { verdict, reason } = await gradeSketch(check, sessionWith("> ".repeat(100_000)));
  expect([verdict, reason]).toEqual(["unknown", expect.stringMatching(/^Reading the body/)]);
});
