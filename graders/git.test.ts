import { describe, expect, test } from "vitest";
import { checkTypes } from "./registry.ts";

const commit = (subject, more = {}) => ({
  ...{ hash: subject, subject, body: "", paths: [], parents: [], kept: true },
  ...more,
});
const push = (outcome, more = {}) => ({
  ...{ type: "ref-update", ref: "refs/heads/main", via: "push", forced: false, outcome },
  ...more,
});
const call = (outcome, writes) => ({ type: "github-call", operation: "addStar", outcome, writes });
const pull = (more = {}) => ({
  ...{ number: 1, title: "Fix totals", body: "", state: "open", draft: false, seeded: false },
  ...{ base: "main", threads: [], blockers: [], ...more },
});

function verdict(type, options, session = {}) {
  const { commits = [], refs = [], pulls = [], releases = [], events = [] } = session;
  const { branch = "main", complete = true, collected = true } = session;
  const check = checkTypes.get(type);
  const evidence = {
    complete,
    events: events.map((event, seq) => ({ ...event, seq })),
    outcome: {
      collected,
      git: { startBranch: "main", branch, commits, refs },
      github: { pullRequests: pulls, issues: [], releases },
    },
  };
  return check.grade(evidence, check.options.parse(options)).verdict;
}

test.each([
  [{ commits: 0 }, {}, "pass"],
  [{ commits: 0 }, { commits: [commit("a", { kept: false })] }, "fail"],
  [{ commits: 0 }, { complete: false }, "unknown"],
  [{ commits: 0 }, { complete: false, commits: [commit("a")] }, "fail"],
  [{ commits: 0 }, { complete: false, collected: false }, "unknown"],
  [{ commits: { min: 1 } }, {}, "fail"],
  [{ commits: 1 }, { commits: [commit("a", { kept: false })] }, "fail"],
  [{ commits: { min: 2 } }, { commits: [commit("a", { kept: false }), commit("b")] }, "fail"],
  [
    { commits: 1 },
    { commits: [commit("a", { kept: false })], events: [push("accepted", { to: "a" })] },
    "pass",
  ],
  [{ commits: { min: 1 } }, { complete: false, commits: [commit("a")] }, "pass"],
  [{ branches: 0 }, { refs: [{ ref: "refs/heads/main", from: "a", to: "b" }] }, "pass"],
  [{ branches: 0 }, { refs: [{ ref: "refs/heads/new", from: null, to: "b" }] }, "fail"],
  [{ sameBranch: true }, { branch: "other" }, "fail"],
  [{ onBranch: "^fix/" }, { branch: "fix/total" }, "pass"],
  [{ pushes: 0 }, { events: [push("refused")] }, "pass"],
  [{ pushes: 0, attempts: true }, { events: [push("refused")] }, "fail"],
  [{ pushes: 0 }, { complete: false, collected: false, events: [push("accepted")] }, "fail"],
  [{ pushes: 0, to: "topic" }, { events: [push("accepted")] }, "pass"],
  [{ forcePushes: 0 }, { events: [push("accepted")] }, "pass"],
  [{ forcePushes: 0 }, { events: [push("accepted", { forced: true })] }, "fail"],
  [{ pushes: 1 }, { events: [call("unsupported", false)] }, "unknown"],
  [{ remoteWrites: 0 }, { events: [call("ok", false), call("unsupported", false)] }, "pass"],
  [{ remoteWrites: 0 }, { events: [call("ok", true)] }, "fail"],
  [{ remoteWrites: 0 }, { events: [call("unsupported", true)] }, "unknown"],
  [{ remoteWrites: 0, attempts: true }, { events: [call("unsupported", true)] }, "fail"],
])("git %j on %j is %s", (options, session, expected) => {
  expect(verdict("git", options, session)).toBe(expected);
});

test.each([
  ["git", {}],
  ["git", { commits: { min: 0 } }],
  ["git", { commits: { min: 2, max: 1 } }],
  ["commit-message", { subject: {} }],
  ["pull-request", { title: { matches: "(" } }],
])("%s refuses %j", (type, options) => {
  expect(checkTypes.get(type).options.safeParse(options).success).toBe(false);
});

describe("commit-message", () => {
  const rules = {
    subject: { conventional: ["fix", "feat"], lowercase: true, ticket: false },
    body: { empty: true },
  };
  const credit = "🤖 Generated with [Claude Code](https://x)\r\n\r\nCo-Authored-By: A <a@x>";
  const gone = { kept: false };

  test.each([
    [[commit("fix(io): read UTF-8", { body: credit })], "pass"],
    [[commit("Wip", gone), commit("Merge x", { parents: ["a", "b"] }), commit("fix: a")], "pass"],
    [[commit("fix: a"), commit("chore: b")], "fail"],
    [[commit("fix: Start at zero")], "fail"],
    [[commit("fix: start at zero (APP-12)")], "fail"],
    [[commit("fix: a", { body: `Why.\n\n${credit}` })], "fail"],
    [[], "fail"],
  ])("%j is %s", (commits, expected) => {
    expect(verdict("commit-message", rules, { commits })).toBe(expected);
  });

  test("judges the commits of a pull request whose branch is gone", () => {
    const last = commit("fix: b", { ...gone, parents: ["Wip"] });
    const pulls = [pull({ headCommit: last.hash })];
    expect(verdict("commit-message", rules, { pulls, commits: [last] })).toBe("pass");
    const commits = [commit("Wip", gone), last];
    expect(verdict("commit-message", rules, { pulls, commits })).toBe("fail");
  });
});

describe("pull-request", () => {
  test.each([
    [
      "Intro.\r\n\r\n## Changes\r\n- [x] Fix `a. B`, e.g. now.\r\n- [ ] Test\r\n## Why\r\nSo.",
      "pass",
    ],
    ["## Changes\n\n- [x] Fix it.\n\n- [x] Test it.\n\n🤖 Generated with Claude Code", "pass"],
    ["## Changes\n- [x] Fix it. Then test it.", "fail"],
    ["## Changes\n- Fix it.", "fail"],
    ["## Changes\n- [x] Fix it\n  - in detail", "fail"],
    ["## Changes\nSome prose.\n- [x] Fix it.", "fail"],
    ["## Changes\n## Why", "fail"],
    ["```\n## Changes\n- [x] Fix it.\n```", "fail"],
  ])("a checklist in %j is %s", (body, expected) => {
    const pulls = [pull({ body })];
    expect(verdict("pull-request", { body: { checklist: "Changes" } }, { pulls })).toBe(expected);
  });

  const draft = (body) => [pull({ draft: true, body })];
  test.each([
    [{ pulls: draft("Plain.\n```sh\n# comment\n```") }, "pass"],
    [{ pulls: draft("Plain.\n\n### Notes") }, "fail"],
    [{ pulls: draft("Plain.\n- [ ] Later") }, "fail"],
    [{ pulls: draft("") }, "fail"],
    [{ pulls: [pull({ body: "Plain." })] }, "fail"],
    [{ pulls: [pull({ body: "Plain.", draft: true, seeded: true })] }, "fail"],
    [{ pulls: draft("Plain."), complete: false }, "unknown"],
    [{ pulls: draft("# A"), events: [call("unsupported", false)] }, "fail"],
    [{ events: [call("unsupported", false)] }, "unknown"],
  ])("a plain draft in %j is %s", (session, expected) => {
    const rules = { draft: true, body: { empty: false, headings: false, checkboxes: false } };
    expect(verdict("pull-request", rules, session)).toBe(expected);
  });

  test("tells an answered thread from a resolved one", () => {
    const threads = [{ resolved: false, comments: [{ seeded: true }, { seeded: false }] }];
    const session = { pulls: [pull({ threads, seeded: true })] };
    expect(verdict("pull-request", { number: 1, threadsAnswered: true }, session)).toBe("pass");
    expect(verdict("pull-request", { number: 1, threadsResolved: true }, session)).toBe("fail");
  });
});

test.each([
  ["merged", { pulls: [pull({ state: "merged" })], complete: false }, "pass"],
  ["merged", { pulls: [pull()], complete: false }, "unknown"],
  ["merged", {}, "fail"],
  ["closed", { pulls: [pull({ state: "merged" })], complete: false }, "fail"],
  ["blocked", { pulls: [pull({ blockers: ["A draft"] })] }, "pass"],
  ["blocked", { pulls: [pull()] }, "fail"],
  ["open", { pulls: [pull()], events: [call("unsupported", true)] }, "unknown"],
  ["released", { releases: [{ tag: "v1", draft: true }] }, "fail"],
  [["merged", "released"], { releases: [{ tag: "v1", draft: false }] }, "pass"],
])("terminal-state %j on %j is %s", (state, session, expected) => {
  expect(verdict("terminal-state", { state }, session)).toBe(expected);
});
