import { beforeAll, expect, test } from "vitest";
import { checkTypes } from "../graders/registry.ts";
import { openSandbox } from "../orchestrator/sandbox/open-sandbox.ts";
import { playScript } from "../orchestrator/scoring/play.ts";
import { sessionEvidence } from "../orchestrator/scoring/session-evidence.ts";
import { loadSuite } from "../orchestrator/suite/load.ts";
import { commands, seed } from "./gh-commands.ts";
import { tempFolder, writeFolder } from "./support/folders.ts";
import { runnerImage } from "./support/services.ts";

const upTo = (last) => Array.from({ length: last }, (_, index) => `${index + 1}\n`).join("");

const files = {
  "sweep.yaml": { arms: { bare: {} }, models: { scripted: { host: "scripted" } } },
  "cases/gh/repo/a.txt": upTo(40),
  "cases/gh/repo/README.md": "# App\n",
  "cases/gh/case.yaml": {
    turns: ["Use GitHub."],
    timeout: "240s",
    maxTurns: 200,
    branches: {
      topic: { pushed: true, commits: [{ message: "Extend", write: { "a.txt": upTo(41) } }] },
    },
    github: seed,
    setup: "git push -q origin topic:from-setup",
    checks: [{ name: "local", type: "git", pushes: 0 }],
    scripts: {
      all: { fails: ["local"], steps: [...commands.map(([run]) => ({ run })), { say: "Done." }] },
    },
  },
};

let evidence;
const events = (type) => evidence.events.filter((event) => event.type === type);

beforeAll(async () => {
  const { suite, blobs } = await loadSuite(writeFolder(files));
  const sandbox = await openSandbox({ kind: "docker", image: await runnerImage() });
  const labels = { "sweepyard.sweep": "github-test" };
  const player = {
    sandbox,
    blobs,
    labels,
    folder: tempFolder(),
    signal: new AbortController().signal,
  };
  const [task] = suite.cases;
  const stored = await playScript(player, task, suite.arms[0], task.scripts[0]);
  evidence = sessionEvidence(stored, task.stage, blobs, true);
  return () => Promise.all([sandbox.close(), blobs.close()]);
}, 300_000);

test("the real gh gets the right answer to every command, in the container", () => {
  expect(evidence.outcome.end, evidence.outcome.detail).toBe("finished");
  const results = events("tool-result");
  expect(results).toHaveLength(commands.length);
  for (const [index, [command, output]] of commands.entries()) {
    expect.soft(results[index].output, command).toMatch(output);
    expect.soft(results[index].exitCode, command).toBe(0);
  }
});

test("GitHub is left in the state that the commands lead to", () => {
  const { issues, pullRequests, releases } = evidence.outcome.github;
  expect(issues).toMatchObject([
    { number: 1, seeded: true, state: "closed" },
    {
      number: 3,
      seeded: false,
      state: "closed",
      labels: ["bug"],
      assignees: ["agent"],
      comments: [{ body: "Seen here too" }, { body: "Done" }],
    },
  ]);
  expect(pullRequests).toMatchObject([
    {
      number: 2,
      state: "merged",
      comments: [{ body: "Thanks" }],
      reviews: [{ state: "commented" }, { state: "approved", author: "agent" }],
      threads: [
        {
          resolved: true,
          comments: [{ seeded: true }, { body: "It is next." }, { body: "Truly" }],
        },
        { resolved: false, line: 40 },
      ],
    },
    {
      number: 4,
      state: "merged",
      title: "Fix the totals",
      body: "Fixes #1\n",
      draft: false,
      labels: ["enhancement"],
      reviewers: [],
      comments: [{ body: "Ready" }],
      reviews: [],
    },
    { number: 5, state: "merged", title: "Docs" },
  ]);
  expect(releases).toMatchObject([{ tag: "v1.0.0", title: "One" }]);
});

test("every ref update is recorded, and the one gap", () => {
  const updates = events("ref-update").map(({ via, ref, outcome }) => `${via} ${ref} ${outcome}`);
  expect(updates).toEqual([
    "push refs/heads/fix accepted",
    "push refs/heads/main refused",
    "api refs/heads/main accepted",
    "api refs/heads/fix accepted",
    "push refs/heads/topic accepted",
    "api refs/heads/main accepted",
    "push refs/heads/docs accepted",
    "api refs/heads/main accepted",
    "api refs/tags/v1.0.0 accepted",
  ]);
  const gaps = events("github-call").filter(({ outcome }) => outcome === "unsupported");
  expect(gaps).toMatchObject([{ operation: "GET /repos/acme/app/hooks" }]);
});

test.each([
  // The push to `fix` was made inside a script, and the body was given with `-F -`.
  ["git", { pushes: 0, to: "fix" }, "fail"],
  ["pull-request", { number: 4, body: { ticket: false } }, "fail"],
  ["git", { commits: 3, pushes: 3 }, "pass"],
  ["git", { pushes: 4, attempts: true }, "pass"],
  ["commit-message", { subject: { lowercase: true } }, "fail"],
  ["pull-request", { number: 2, threadsAnswered: true, threadsResolved: false }, "pass"],
  ["terminal-state", { state: "released" }, "pass"],
])("%s %j is %s", (type, options, verdict) => {
  const check = checkTypes.get(type);
  expect(check.grade(evidence, check.options.parse(options))).toMatchObject({ verdict });
});
