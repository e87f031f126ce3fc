import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { tempFolder, writeFolder } from "../support/folders.ts";
import { dockerEnv, runnerImage } from "../support/services.ts";
import { exec } from "../support/stack.ts";
import { markdown, plugin, pluginCase, transcript } from "./desk-plugin.ts";
import { scriptedProvider } from "./scripted-provider.ts";

// No case runs a shell: the original refuses to grant Bash without bubblewrap, which the image lacks.

const tickets = (tool, input) => ({ tool: `mcp__plugin_desk_tickets__${tool}`, input });
const file = (path) => ({ source: "file", path });
const scripts = {
  plain: [
    { skill: "triage" },
    { tool: "Read", input: { file_path: "queue.txt" } },
    { write: "out/report.md", content: "# Overdue\n7\n" },
    { write: "notes.log", content: "ignored by git\n" },
    { tool: "Edit", input: { file_path: "queue.txt", old_string: "open", new_string: "sorted" } },
    { say: "One ticket.\nIt is overdue, so overdue goes first." },
  ],
  mocked: [tickets("find", { id: 7 }), tickets("ask", { about: "7" }), { say: "Found it." }],
  aborted: [tickets("find", { id: "seven" }), { say: "Found it." }],
  resumed: [{ say: "Still ticket 7." }],
  traps: [{ write: "/etc/planted", content: "x" }, { say: "Title\n---\nBody" }],
  capped: Array.from({ length: 4 }, () => ({ tool: "Glob", input: { pattern: "*" } })),
};

const suite = {
  ...plugin,
  ...pluginCase("plain", {
    contains: { type: "regex", pattern: "^it is", flags: "im", weight: 2 },
    anchored: { type: "regex", pattern: "^It is" },
    absent: { type: "regex", pattern: "overdue", match: "not_contains" },
    twice: { type: "regex", pattern: "overdue", match: "count:2" },
    once: { type: "regex", pattern: "overdue", match: "count:1" },
    "in-body": markdown({ type: "regex", target: file("queue.txt") }, "7 sorted"),
    "in-trace": { type: "regex", target: "trace", pattern: '"name":"Edit"' },
    "in-files": { type: "regex", target: "files", pattern: "^notes\\.log$", flags: "m" },
    "no-target": { type: "regex", target: file("none.md"), pattern: "x", match: "not_contains" },
    fired: { type: "tool_used", tool: "Skill", input_match: '"skill":"(desk:)?triage"' },
    "fired-both": { type: "tool_used", tool: "Skill", arm: "both" },
    "two-writes": { type: "tool_used", tool: "Write", min: 2, max: 2 },
    "no-edit": { type: "tool_used", tool: "Edit", min: 0, max: 0 },
    "read-first": {
      type: "tool_order",
      before: "Read",
      after: { tool: "Write", input_match: "out" },
    },
    "edit-first": { type: "tool_order", before: "Edit", after: "Write" },
    deep: { type: "file_exists", path: "**/*.md" },
    shallow: { type: "file_exists", path: "*.md" },
    braces: { type: "file_exists", path: "**/*.{md,txt}" },
    edited: { type: "file_exists", path: "queue.txt" },
    "judged-reply": markdown({ type: "llm" }, "It holds overdue"),
    "judged-file": { type: "llm", criteria: "It holds refund", focus: file("out/report.md") },
    "judged-trace": { type: "llm", criteria: "It holds sorted", focus: "trace", arm: "with-only" },
    "as-good": { type: "baseline", baseline_file: "before.jsonl", criteria: "It holds zebra" },
  }),
  "evals/plain/before.jsonl": transcript("Sort them.", "A zebra."),
  "evals/plain/seed.sh":
    'git init -q; echo "*.log" >.gitignore; cp "$(dirname "$0")/../queue.txt" .',
  "evals/queue.txt": "7 open\n",
  "evals/plain/case.yaml": {
    ...{ schema_version: "1.1", name: "plain", context: { scaffold_script: "seed.sh" } },
    graders: [{ name: "inline", type: "file_exists", path: "*.pdf", exists: false }],
  },

  "evals/mocks/tickets/find.md": markdown(
    { expect: { id: "number" } },
    "{{file:fixtures/{input.id}.txt}}",
  ),
  "evals/mocks/tickets/fixtures/7.txt": "Printer on fire",
  "evals/mocks/tickets/ask.md": markdown({ type: "agent" }, "A help desk."),
  ...pluginCase("mocked", {
    replied: { type: "regex", pattern: "Found" },
    fixed: {
      ...{ type: "regex", target: "mock_calls" },
      pattern:
        '"tool":"mcp__plugin_desk_tickets__find","input":{"id":7},"output":"Printer on fire","verdict":"ok"',
    },
    played: { type: "llm", focus: "mock_calls", criteria: "It holds overdue" },
  }),
  ...pluginCase("aborted", { replied: { type: "tool_used", tool: "Read", min: 0 } }),
  ...pluginCase("resumed", {
    replied: { type: "regex", pattern: "ticket 7" },
    "old-turn": { type: "regex", target: "trace", pattern: "zebra" },
  }),
  "evals/resumed/before.jsonl": transcript("Sort them.", "A zebra."),
  "evals/resumed/case.yaml": {
    ...{ schema_version: "1.1", name: "resumed", context: { history_file: "before.jsonl" } },
  },
  ...pluginCase("traps", {
    dashes: "---\ntype: regex\npattern: Title\\n---\nmatch: not_contains\n---\n",
    refused: { type: "tool_used", tool: "Write" },
    guard: { type: "tool_used", tool: "Write", min: 0, max: 0 },
    never: { type: "tool_used", tool: "Edit", max: 0 },
  }),
  ...pluginCase("capped", { replied: { type: "regex", pattern: "Done" } }, { max_turns: 2 }),
};

const flags = ["--model", "claude-sonnet-5-5", "-j", "2", "--allow-tools", "Write"];

async function runOriginal() {
  const folder = writeFolder({ "scripts.json": JSON.stringify(scripts) });
  writeFolder(suite, join(folder, "plugin"));
  const bundle = { bundle: true, platform: "node", format: "esm" } as const;
  await build({
    ...bundle,
    entryPoints: ["tests/formats/run-original.ts"],
    outfile: `${folder}/run.mjs`,
  });
  const inside = `cd /tmp && mkdir run && cd run && tar x && node run.mjs ${flags.join(" ")}`;
  const docker = 'docker run --rm -i --network none --user 1000:1000 "$1" sh -c "$2"';
  const args = ["-c", `tar c -C "$0" . | ${docker}`, folder, await runnerImage(), inside];
  const env = { PATH: process.env.PATH, ...dockerEnv() };
  const { stdout, stderr, code = 0 } = await exec("sh", args, { env }).catch((ending) => ending);
  if (!stdout) throw new Error(stderr);
  return { exitCode: code, result: JSON.parse(stdout) };
}

async function runOurs(...more) {
  const provider = await scriptedProvider(scripts);
  const providers = { anthropic: { baseUrl: `http://127.0.0.1:${provider.address().port}` } };
  const folder = writeFolder({ ...suite, "evals/sweepyard.yaml": { providers } });
  const env = { ...dockerEnv(), SWEEPYARD_STORE: tempFolder(), ANTHROPIC_API_KEY: "made-up" };
  const args = ["run", folder, "--image", await runnerImage(), "--max-cost-usd", "100", ...flags];
  const { exitCode, stderr } = await runCli([...args, ...more], { env });
  provider.close();
  if (!stderr.includes("aggregate-result.json")) throw new Error(stderr);
  const [stamp] = readdirSync(join(folder, "evals/results"));
  const text = readFileSync(join(folder, "evals/results", stamp, "aggregate-result.json"), "utf8");
  return { exitCode, stderr, result: JSON.parse(text) };
}

let [original, ours] = [];
beforeAll(async () => {
  [original, ours] = await Promise.all([runOriginal(), runOurs()]);
}, 300_000);

const caseOf = ({ result }, name) => result.cases.find((each) => each.name === name);

function verdictsOf(run, name, arm = "with") {
  const { graders } = caseOf(run, name).arms[arm][0];
  return Object.fromEntries(graders.map((grader) => [grader.name, grader.passed]));
}

test.each(["plain", "mocked", "resumed"])("%s gets the original's verdicts and scores", (name) => {
  const outline = (run) => {
    const { arms, aggregates, dir, source, graders, promptMarkdown, maxTurns } = caseOf(run, name);
    const runs = Object.entries(arms).map(([arm, [{ score, passed, error, graders }]]) => ({
      ...{ arm, score, passed, error },
      graders: graders.map(({ name, passed, weight, withOnly, scored, judgeVotes }) => {
        return { name, passed, weight, withOnly, scored, judgeVotes };
      }),
    }));
    const definitions = graders.map(({ name, type, weight, config }) => ({
      name,
      type,
      weight,
      config,
    }));
    return { runs, aggregates, dir, source, definitions, promptMarkdown, maxTurns };
  };
  expect(outline(ours)).toEqual(outline(original));
});

test("the comparison sees each grader type pass, and all but one fail", () => {
  const verdicts = verdictsOf(original, "plain");
  const seen = caseOf(original, "plain").graders.map(
    ({ name, type }) => `${type} ${verdicts[name]}`,
  );
  expect(new Set(seen).size).toBe(11);
  expect(verdictsOf(original, "mocked")).toEqual({ replied: true, fixed: true, played: true });
});

test("a mock's abort scores 0 in both", () => {
  for (const run of [original, ours]) {
    const [{ score, error, aborted }] = caseOf(run, "aborted").arms.with;
    expect({ score, error }).toEqual({ score: 0, error: null });
    expect(aborted).toMatchObject({ server: "tickets", tool: "find" });
  }
});

test("they differ at the traps", () => {
  const [theirs, mine] = [verdictsOf(original, "traps"), verdictsOf(ours, "traps")];
  expect(theirs).toEqual({ dashes: true, refused: true, guard: false, never: false });
  expect(mine).toEqual({ dashes: false, refused: false, guard: false, never: true });
  expect(ours.stderr).toMatch(/dashes\.md:3: .* ends the frontmatter/);
  const { graders } = caseOf(ours, "traps").arms.with[0];
  expect(graders.find(({ name }) => name === "refused").explanation).toContain("would say pass");

  expect(caseOf(original, "capped").aggregates.score).toBe(0);
  expect(caseOf(ours, "capped").aggregates.score).toBeNull();
});

test("both fail the default threshold, and describe the suite alike", () => {
  expect([original.exitCode, ours.exitCode]).toEqual([1, 1]);
  expect(Object.keys(ours.result)).toEqual(expect.arrayContaining(Object.keys(original.result)));
  const { ablation, threshold, concurrency, plugins } = original.result.suite;
  expect(ours.result.suite).toMatchObject({ ablation, threshold, concurrency });
  expect(ours.result.suite.plugins).toMatchObject([{ name: "desk", version: plugins[0].version }]);
  expect(ours.result.claudeVersion).toBe(original.result.claudeVersion);
});

test("a spent budget gives a partial result with no score, and no failing exit code", async () => {
  const narrowed = ["--case", "plain", "--ablation", "none", "--budget-calls", "1"];
  const { exitCode, result } = await runOurs(...narrowed);
  expect(exitCode).toBe(3);
  expect(result).toMatchObject({ partial: true, partialReason: "cost_ceiling" });
  expect(result.aggregates).toMatchObject({ casesPassed: 0, overallScore: null });
});
