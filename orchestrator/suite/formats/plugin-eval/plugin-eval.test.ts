import { symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeEach, expect, test, vi } from "vitest";
import { markdown, plugin, pluginCase } from "../../../../tests/formats/desk-plugin.ts";
import { writeFolder } from "../../../../tests/support/folders.ts";
import { refusalOf, suiteAt } from "../../../../tests/support/suites.ts";
import { loadSuite } from "../../load.ts";
import { unpackTree } from "../../tree.ts";
import { splitFrontmatter } from "./frontmatter.ts";

let warnings = "";
beforeEach(() => {
  warnings = "";
  vi.spyOn(process.stderr, "write").mockImplementation((text) => {
    warnings += text;
    return true;
  });
});

const hello = { type: "regex", pattern: "hello" };
const fired = { type: "tool_used", tool: "Skill" };
const suite = (files = {}, graders = { hello }, settings = {}) =>
  writeFolder({ ...plugin, ...pluginCase("a", graders, settings), ...files });
const context = (fields) => ({ "evals/a/case.yaml": { context: fields } });

test("only a line of its own ends the frontmatter", () => {
  const line = fc.string({ unit: fc.constantFrom("---", "-", "a", " ", ":", "#") });
  const lines = fc.array(line.filter((text) => text.trimEnd() !== "---"));
  fc.assert(
    fc.property(lines, fc.array(line), (head, body) => {
      const yaml = head.map((text) => `${text}\n`).join("");
      const parts = splitFrontmatter(`---\n${yaml}---\n${body.join("\n")}`);
      expect(parts).toEqual({ yaml: `\n${yaml}`, body: body.join("\n") });
    }),
    { seed: 1 },
  );
});

test("prompt.md overrides case.yaml, and its graders follow the inline ones", async () => {
  const execution = { max_turns: 4, timeout_seconds: 9, prompt: "Unused.", model: "haiku" };
  const yaml = { name: "named", execution, graders: [{ name: "z", ...hello, weight: 2 }] };
  const folder = suite({ "evals/a/case.yaml": yaml }, { hello }, { max_turns: 7 });
  const { cases, models } = await suiteAt(folder);
  expect(cases[0]).toMatchObject({
    ...{ id: "named", reps: 1, models: ["claude-code:claude-haiku-5-5"] },
    stage: { turns: ["Play a."], limits: { maxTurns: 7, timeoutMs: 9000 } },
    checks: [{ name: "z", weight: 2 }, { name: "hello" }],
  });
  expect(models).toHaveLength(1);
  const overridden = await suiteAt(folder, { model: ["claude-other"] });
  expect(overridden.cases[0].models).toBeUndefined();
  expect(overridden.models[0]).toMatchObject({ host: "claude-code", model: "claude-other" });
});

test("a suite saved on Windows loads as the same suite", async () => {
  const files = {
    ...plugin,
    ...pluginCase("a", { hello, rubric: markdown({ type: "llm" }, "One\nTwo") }),
  };
  const saved = Object.entries(files).map(([path, text]) => [
    path,
    path.startsWith("evals") ? `\uFEFF${text.replaceAll("\n", "\r\n")}` : text,
  ]);
  const [clean, windows] = [files, Object.fromEntries(saved)].map((each) =>
    suiteAt(writeFolder(each)),
  );
  expect((await windows).cases).toEqual((await clean).cases);
});

test.each([
  [{ hello, fired }, {}, ["indicator", "score"]],
  [{ hello, fired }, { ablation: "none" }, ["score", "score"]],
  [{ hello, fired: { ...fired, arm: "both" } }, {}, ["score", "score"]],
  [{ fired }, {}, ["score"]],
])("with-only graders: %j %j", async (graders, options, axes) => {
  const { cases } = await suiteAt(suite({}, graders), options);
  expect(cases[0].checks.map(({ axis }) => axis)).toEqual(axes);
});

test.each([
  [{ "evals/a/graders/x.md": "type: regex\npattern: a\n---\n" }, "graders/x.md:1: A grader starts"],
  [{ "evals/a/graders/x.md": "---\ntype: regex\n" }, "x.md:1: The frontmatter never ends"],
  [{ "evals/a/graders/x.yaml": hello }, "x.yaml: Only .md files"],
  [
    { "evals/a/graders/x.md": markdown({ type: "llm", target: "trace" }, "a") },
    "x.md:3: target: With type: llm",
  ],
  [
    { "evals/a/graders/x.md": markdown({ type: "script" }) },
    'x.md:2: type: "script" is not allowed',
  ],
  [
    { "evals/a/graders/x.md": markdown({ ...hello, pattern: "(?i)a" }) },
    "Invalid regular expression",
  ],
  [
    { "evals/a/graders/x.md": markdown({ ...hello, name: "hello" }) },
    'Two checks are called "hello"',
  ],
  [{ "evals/a/prompt.md": "max_turns: 3\n---\nHi" }, "would be sent as the prompt"],
  [{ "evals/a/prompt.md": markdown({ env: { HOME: "/" } }, "Hi") }, "prompt.md:3: env.HOME"],
  [{ "evals/a/prompt.md": markdown({ context: {} }, "Hi") }, "belongs in case.yaml"],
  [
    { "evals/b/Prompt.txt": "Hi", "evals/b/graders/x.md": markdown(hello) },
    "evals/b: The case has no prompt",
  ],
  [
    { "evals/a/case.yaml": { name: "a", max_turns: 3 } },
    'case.yaml:2: max_turns: It belongs under "execution:"',
  ],
  [{ "evals/a/case.yaml": { schema_version: "2.0" } }, "version 1 of the format"],
  [context({ scaffold_script: "git init && touch a" }), "never its text"],
  [context({ add_dirs: [".."] }), "would see its graders"],
  [context({ history_file: "/etc/passwd" }), "outside the suite's folder"],
  [{ "evals/mocks/tickets/find.md": "{{file:fixtures/a}}" }, "fixtures/a does not exist"],
  [
    { "evals/sweepyard.yaml": { cases: { a: { graders: { hello: { field: "x" } } } } } },
    'no key "field"',
  ],
])("refuses %j", async (files, message) => {
  expect(await refusalOf(suite(files))).toContain(message);
});

test("every missing file is named at once, and an unselected case blocks nothing", async () => {
  const missing = context({
    scaffold_script: "seed.sh",
    history_file: "old.jsonl",
    add_dirs: ["docs"],
  });
  const folder = suite({ ...missing, ...pluginCase("b", { hello }) });
  expect(await refusalOf(folder)).toMatch(
    /seed.sh does not.*\n.*old.jsonl does not.*\n.*docs does not/,
  );
  expect((await suiteAt(folder, { case: ["b"] })).cases).toHaveLength(1);
});

test.each(["evals/a/graders/x.md", "evals/mocks/tickets/find.md", "evals/b", "skills/x"])(
  "a link at %s reads nothing outside the plugin",
  async (path) => {
    const outside = writeFolder({ "x.md": markdown(hello), ...pluginCase("b", { hello }) });
    const folder = suite({ "evals/mocks/tickets/ask.md": "" });
    symlinkSync(join(outside, path === "evals/b" ? "evals/b" : "x.md"), join(folder, path));
    expect(await refusalOf(folder)).toMatch(/outside the suite|leaves its tree|is a link/);
  },
);

test("a neighbour's plugin needs the operator's word, and a clone is no part of what holds it", async () => {
  const parent = writeFolder({ ...plugin, "theirs/.git/HEAD": "" });
  const cloned = writeFolder(pluginCase("a", { hello }), join(parent, "theirs"));
  expect((await suiteAt(cloned)).arms).toMatchObject([{ guidance: { plugins: [] } }]);

  const folder = suite({}, { hello }, { plugins: [parent] });
  expect(await refusalOf(folder)).toContain("--allow-read");
  expect((await suiteAt(folder, { allowRead: [parent] })).arms[1].name).toBe("with-desk");
});

test("the agent's plugin holds no case, and editing a grader changes no session", async () => {
  const files = { ...context({ scaffold_script: "seed.sh" }), "evals/a/seed.sh": "true\n" };
  const { suite: first, blobs } = await loadSuite(suite(files));
  const tree = await unpackTree(await blobs.file(first.arms[1].guidance.plugins[0].tree));
  blobs.close();
  expect([...tree.keys()].filter((path) => path.includes("evals"))).toEqual([]);
  const second = await suiteAt(
    suite({ ...files, "evals/results/1/x.json": "{}" }, { other: fired }),
  );
  expect(second.cases[0].stage).toEqual(first.cases[0].stage);
  expect(second.arms).toEqual(first.arms);
});

test("a case's mock replaces the suite's, with saved schemas, recordings and nested terms", async () => {
  const saved = {
    tools: [{ name: "find", description: "Finds one", inputSchema: { required: ["id"] } }],
  };
  const recording = { input: { id: 1 }, output: "Seen", verdict: "ok" };
  const folder = suite({
    "evals/mocks/tickets/_server.md": markdown({ tools: ["find", "ask"] }, "A desk."),
    "evals/mocks/tickets/_tools.json": JSON.stringify(saved),
    "evals/mocks/tickets/find.md": "The suite's",
    "evals/mocks/.replay/tickets/ask-0a.json": JSON.stringify(recording),
    "evals/a/mocks/tickets/find.md": markdown({ expect: { by: { id: "number" } } }, "The case's"),
  });
  const { servers, player } = (await suiteAt(folder)).cases[0].stage.mocks;
  expect(player.calls).toBe(40);
  expect(servers[0]).toMatchObject({ name: "plugin_desk_tickets", plugin: "desk" });
  expect(servers[0].tools).toMatchObject([
    { ...saved.tools[0], type: "fixed", body: "The case's", expect: { "by.id": "number" } },
    { name: "ask", type: "agent", recordings: [recording] },
  ]);
});

test("a server with a space in its name is mocked under the name that its tools have", async () => {
  const folder = suite({
    ".mcp.json": '{"Help Desk": {}}',
    "evals/mocks/Help_Desk/find.md": "Found",
  });
  expect((await suiteAt(folder)).cases[0].stage.grants).toContain(
    "mcp__plugin_desk_Help_Desk__find",
  );
});

test("listing a tool does not grant it, and the loader says which flag would", async () => {
  const folder = suite({}, { hello }, { allowed_tools: ["Bash", "TodoWrite"] });
  const grantsWith = async (options) => (await suiteAt(folder, options)).cases[0].stage.grants;
  expect(await grantsWith({})).toEqual(expect.arrayContaining(["Read", "TodoWrite"]));
  expect(await grantsWith({})).not.toContain("Bash");
  expect(warnings).toContain("--allow-tools Bash");
  const grants = await grantsWith({
    allowTools: ["Bash(git log, git show),WebFetch"],
    disallowTools: ["Task"],
  });
  expect(grants).toEqual(expect.arrayContaining(["Bash(git log, git show)", "WebFetch"]));
  expect(grants).not.toContain("Agent");
});

test("the eval folder can be moved, one case can be named, and a second plugin gets an arm", async () => {
  const manifest = JSON.stringify({ name: "desk", experimental: { evals: "qa" } });
  const folder = suite({
    ".claude-plugin/plugin.json": manifest,
    "qa/group/b/prompt.md": markdown({ plugins: ["../../../other"] }, "Hi"),
    "qa/group/b/graders/x.md": markdown(hello),
    "other/.claude-plugin/plugin.json": '{"name": "other"}',
  });
  expect((await suiteAt(folder)).cases).toMatchObject([
    { id: "b", arms: ["with-other", "without"] },
  ]);
  expect((await suiteAt(folder, { evalDir: "evals" })).cases).toMatchObject([{ id: "a" }]);
  const one = await suiteAt(join(folder, "evals/a/prompt.md"));
  expect(one.cases).toMatchObject([{ id: "a", arms: ["with", "without"] }]);
});

test("without its plugin a suite runs one arm, and cannot be compared", async () => {
  const folder = writeFolder(pluginCase("a", { hello }));
  expect((await suiteAt(folder)).arms).toMatchObject([{ name: "with" }]);
  expect(warnings).toContain(".claude-plugin/plugin.json");
  expect(await refusalOf(folder, { ablation: "with-without" })).toContain("The plugin is missing");
  expect(await refusalOf(folder, { model: ["codex:gpt-5.5"] })).toContain("only on claude-code");
});
