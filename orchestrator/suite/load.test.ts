import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { writeFolder } from "../../tests/support/folders.ts";
import { s3Env } from "../../tests/support/services.ts";
import { caseWith, refusalOf, suiteAt, suiteWith } from "../../tests/support/suites.ts";
import { openStore } from "../store/store.ts";
import { loadSuite } from "./load.ts";
import { suiteSchema } from "./suite.ts";
import { readTree } from "./tree.ts";

const skill = (name) => `---\nname: ${name}\ndescription: Use when: it fits\n---\nBody.\n`;
const caseText = "turns: [Hi]\nchecks:\n  - { name: short, type: words, max: 5 }\n";

async function textsOf(blobs, hash) {
  const tree = await readTree(await blobs.file(hash));
  return Object.fromEntries([...tree].map(([path, content]) => [path, content.toString()]));
}

test("freezes every kind of guidance, and a preparation that sees only its files", async () => {
  const full = {
    instructions: ["one.md", "two.md"],
    skills: ["skills", { path: "local", scope: "workspace" }],
    plugin: "plugin",
    home: "home",
    byTag: { web: { home: "web-home" } },
  };
  const learned = { prepare: { model: "sonnet", request: "Learn.", files: "home" } };
  const models = { sonnet: { host: "pi", model: "claude-sonnet-5-5" } };
  const path = suiteWith(
    { arms: { bare: null, full, learned }, models },
    {
      "cases/a/case.yaml": caseWith({ tags: ["web"] }),
      "one.md": "One.\n",
      "two.md": "Two.\n",
      "skills/x/SKILL.md": skill("tidy"),
      "local/SKILL.md": skill("local"),
      "plugin/.claude-plugin/plugin.json": '{\n\t"name": "kit"\n}',
      "plugin/skills/y/SKILL.md": skill("inner"),
      "home/.rc": "rc",
      "web-home/.web": "web",
    },
  );
  const { suite, blobs } = await loadSuite(path);
  const [, { guidance, byTag }, { prepare }] = suite.arms;
  expect(suiteSchema.parse(JSON.parse(JSON.stringify(suite)))).toEqual(suite);
  expect(guidance).toMatchObject({
    instructions: "One.\n\nTwo.\n",
    skills: [
      { name: "tidy", description: "Use when: it fits", scope: "home" },
      { name: "local", scope: "workspace" },
    ],
    plugins: [{ name: "kit", skills: [{ name: "inner" }] }],
  });
  expect(await textsOf(blobs, byTag[0].guidance.home)).toEqual({ ".rc": "rc", ".web": "web" });
  expect(prepare.agent).toEqual({ host: "pi", model: "claude-sonnet-5-5", provider: "anthropic" });
  expect(await textsOf(blobs, prepare.stage.fixture.tree)).toEqual({ ".rc": "rc" });
  expect(new Set(JSON.stringify(suite).match(/[0-9a-f]{64}/g))).toEqual(new Set(blobs.hashes()));
  blobs.close();
});

test("files saved on Windows freeze to the same suite", async () => {
  const files = {
    "sweep.yaml": "name: n\narms:\n  a:\n    instructions: a.md\n    skills: skill\n",
    "a.md": "One.\nTwo.\n",
    "skill/SKILL.md": skill("tidy"),
    "cases/a/setup.sh": "set -e\ntrue\n",
    "cases/a/case.yaml": [
      "turns: |\n  One\n  Two",
      "setup: { file: setup.sh }",
      "checks: [{ name: ok, type: command, run: sh test.sh, files: hidden }]",
      "scripts: { s: { steps: [{ write: a.sh, from: setup.sh }, { say: 42 }] } }\n",
    ].join("\n"),
  };
  const crlf = (text) => text.replaceAll("\n", "\r\n");
  const saved = Object.entries(files).map(([path, text]) => [path, `\ufeff${crlf(text)}`]);
  const hidden = "set -e\ntrue\n";
  const clean = await suiteAt(writeFolder({ ...files, "cases/a/hidden/test.sh": hidden }));
  const windows = { ...Object.fromEntries(saved), "cases/a/hidden/test.sh": crlf(hidden) };
  expect(await suiteAt(writeFolder(windows))).toEqual(clean);
  expect(clean.cases[0].scripts[0].steps).toEqual([
    { write: "a.sh", content: hidden },
    { say: "42" },
  ]);
});

test("names stay as they were written, and in their order", async () => {
  const sweep = "baseline: 1.10\narms:\n  no:\n  1.10:\n  1.1:\n  2:\n  null:\n  'a: ../é':\n";
  const id = "cafe\u0301: [a] ..b";
  const path = writeFolder({ "sweep.yaml": sweep, [`cases/${id}/case.yaml`]: caseText });
  const suite = await suiteAt(path, { case: [id] });
  expect(suite.arms.map(({ name }) => name)).toEqual(["no", "1.10", "1.1", "2", "null", "a: ../é"]);
  expect(suite.baseline).toBe("1.10");
  expect(suite.cases[0].id).toBe("café: [a] ..b");
});

test("an image's folder is frozen without what .dockerignore leaves out", async () => {
  const kept = { Dockerfile: "FROM a", "src/a.md": "", "answers/kept": "" };
  const ignored = {
    "a.md": "",
    "answers/fix": "",
    ".dockerignore": "\ufeff*.md\r\nanswers\r\n!answers/kept\r\n*ocker*\r\n",
  };
  const path = suiteWith({}, { "cases/a/case.yaml": caseWith({ image: { build: "image" } }) });
  writeFolder({ ...kept, ...ignored }, join(path, "cases/a/image"));
  const { suite, blobs } = await loadSuite(path);
  expect(await textsOf(blobs, suite.cases[0].stage.image.build)).toEqual(kept);
  blobs.close();
});

test("flags narrow the suite", async () => {
  const path = suiteWith(
    { arms: { bare: {}, told: { request: "Be brief." } } },
    {
      "cases/b1/case.yaml": caseWith({ tags: ["x"], reps: 9 }),
      "cases/b2/case.yaml": caseWith({ split: "holdout" }),
    },
  );
  const ids = async (options) => (await suiteAt(path, options)).cases.map(({ id }) => id);
  expect(await ids({ case: ["a", "*2"] })).toEqual(["a", "b2"]);
  expect(await ids({ tag: ["x"] })).toEqual(["b1"]);
  expect(await ids({ case: ["b*"], split: "public" })).toEqual(["b1"]);
  const suite = await suiteAt(path, { arm: ["told"], reps: 2, model: ["codex:gpt-5:x", "dry"] });
  expect(suite).toMatchObject({ baseline: "told", reps: 2, arms: [{ name: "told" }] });
  expect(suite.models).toMatchObject([{ model: "gpt-5:x", provider: "openai" }, { name: "dry" }]);
  expect(suite.cases[1].reps).toBeUndefined();
  expect(await refusalOf(path, { case: ["a", "b3"] })).toContain('No case matches "b3"');
  expect(await refusalOf(path, { model: ["codx:a"] })).toContain('Did you mean "codex"?');
});

test("globs find cases at any depth, and leave out what they are told to", async () => {
  const ids = ["cases/x/b", "cases/x/b/repo/inner", "cases/x/old", "more/c", "more/d"];
  const files = Object.fromEntries(ids.map((id) => [`${id}/case.yaml`, caseText]));
  const path = suiteWith({ cases: ["./cases/**", "!**/old", "more/{c,e}/case.yaml"] }, files);
  expect((await suiteAt(path)).cases.map(({ id }) => id)).toEqual(["a", "b", "c"]);
});

test("two spellings of one family are refused, as they would change the weights", async () => {
  const cases = {
    "cases/a/case.yaml": caseWith({ family: "type-safety" }),
    "cases/b/case.yaml": caseWith({ family: "Type safety." }),
  };
  expect(await refusalOf(suiteWith({}, cases))).toMatch(
    /b\/case.yaml:\d+: family: .*"type-safety"/,
  );
});

describe("an error names the file, the line and the cause", () => {
  const bomb = [..."abcdefgh"].map((key, index, keys) => {
    const item = index === 0 ? "x" : `*${keys[index - 1]}`;
    return `${key}: &${key} [${Array(9).fill(item)}]`;
  });
  test.each([
    ["arms:\n  a:\n    instuctions: x", /:3: arms.a.instuctions: .* Did you mean "instructions"/],
    [
      "arms:\n  a:\n    instructions: sweep.yml",
      /:3: .* does not exist. Did you mean "sweep.yaml"/,
    ],
    ["arms: {a: }\nbudget:\n  USD: 5", /:3: budget.USD: .* Did you mean "usd"/],
    ["arms: {a: }\nmodels:\n  m: {host: claude}", /:3: models.m.host: "claude" is not allowed/],
    ["arms: {a: }\nmodels:\n  m: {host: codex}", /:3: models.m: codex needs/],
    ["arms: {bare: }\nbaseline: bear", /:2: baseline: There is no arm "bear"/],
    ["arms:\n  a:\n    rehearsal: {breif: 1}", /:3: .* Did you mean "brief"/],
    ["arms:\n  a:\n    prepare: {run: x, fles: y}", /:3: .* Did you mean "files"/],
    ["arms:\n  a:\n  a:", /:3: .*"a" is written twice/],
    ["arms:\n\ta:", /:2: Tabs/],
    ["arms: {a: }\nreps: 1e9", /:2: reps: Too big/],
    ["arms: {a: }\ncases: case/*", /:2: cases: .* Did you mean "cases"/],
    ["arms: {a: }\ncases: '*'", /:2: cases: cases\/? has no case.yaml/],
    ["arms: {__proto__: }", /:1: .*__proto__ cannot be a key/],
    ["arms: &a {a: *a}", /:1: .* nests over 64/],
    ["arms: {a: }\n---\nreps: 1", /:2: A second YAML document/],
    ["", /:1: It is empty/],
    ["```yaml\narms: {a: }\n```", /:1: This is a Markdown fence/],
    ["name:\u00a0a\narms: {a: }", /:1: This line has a no-break space/],
    ["arms: {a: }\ncases: *-old", /:2: .* put it in quotes/],
    ["arms: {a: }\nseed: '1'", /:2: seed: Expected a number, without quotes/],
    [bomb.join("\n"), /alias/],
    ["[".repeat(500_000), /:1: .*nests over 64/],
    ["#".repeat(3_000_000), /the limit is 2097152/],
    [Buffer.from("\ufeffarms: {}", "utf16le"), /Save it as UTF-8/],
  ])("in sweep.yaml, case %#", async (text, message) => {
    const refusal = await refusalOf(suiteWith({}, { "sweep.yaml": text }));
    expect(refusal).toMatch(/^sweep\.yaml:/);
    expect(refusal).toMatch(message);
  });

  test.each([
    ["setup: { file:\u00a0setup.sh }", "no-break space"],
    ["timeout: 240", "timeout: Give a time with its unit"],
    ["  - { name: b, type: word }", 'checks[1].type: There is no check type "word". Did you mean'],
    ["  - { name: b, type: words, max: 1, wieght: 2 }", 'Did you mean "weight"?'],
    ["  - { name: b, type: regex, pattern: '(' }", "Invalid regular expression"],
    ["  - { name: short, type: words, max: 1 }", 'Two checks are called "short"'],
    ["  - { name: b, type: words, max: 1, requires: b }", "requiring itself"],
    ["  - { name: b, type: words, max: 1, arms: [bar] }", 'Did you mean "bare"?'],
    ["scripts: { s: { fails: [shrt], steps: [say: a] } }", 'Did you mean "short"?'],
    ["scripts: { s: { steps: [sya: a] } }", 'Did you mean "say"?'],
    ["scripts: { s: { steps: [run: a] } }", "Each turn ends with one say"],
    ["scripts: { s: { steps: [say: a, run: a] } }", "would never play"],
    ["github: { isues: [] }", 'Did you mean "issues"?'],
  ])("in case.yaml: %s", async (line, message) => {
    const refusal = await refusalOf(suiteWith({}, { "cases/a/case.yaml": caseText + line }));
    expect(refusal).toMatch(/^cases\/a\/case\.yaml:4: /);
    expect(refusal).toContain(message);
  });
});

describe("a suite reads nothing outside its folder", () => {
  const project = (arm, files = {}) => {
    const root = writeFolder({ ".git/HEAD": "", "secret.md": "key", "other/a": "key", ...files });
    return suiteWith({ arms: { a: arm } }, {}, join(root, "evals"));
  };

  test("by path, unless the operator allows it", async () => {
    const path = project({ instructions: "../secret.md" });
    expect(await refusalOf(path)).toContain("outside the suite's folder");
    const suite = await suiteAt(path, { allowRead: [join(path, "..")] });
    expect(suite.arms[0].guidance.instructions).toBe("key");
    expect(await refusalOf(project({ home: "../other" }))).toContain("outside");
    expect(await refusalOf(project({ skills: "../other" }))).toContain("has no SKILL.md");
    expect(await refusalOf(project({ plugin: "../other" }))).toContain("is not a plugin");
    const far = writeFolder({ "SKILL.md": skill("far") });
    expect(await refusalOf(project({ skills: far }))).toContain("outside");
  });

  test.each([
    [{ "a.md": "../secret.md" }, "outside the suite's folder"],
    [{ "cases/b": "../../other" }, "outside the suite's folder"],
    [{ "cases/a/repo/answers": "../case.yaml" }, "leaves its tree"],
    [{ "cases/a/repo/here": ".", "cases/a/repo/up": "here/.." }, "leaves its tree"],
    [{ "cases/a/repo/loop": "loop" }, "or loops"],
  ])("by the links %j", async (links, message) => {
    const arm = "a.md" in links ? { instructions: "a.md" } : {};
    const path = project(arm, { "evals/cases/a/repo/a": "", "other/case.yaml": caseText });
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(path, name));
    expect(await refusalOf(path)).toContain(message);
  });

  test("and does not wait on a pipe", async () => {
    const path = project({}, { "evals/cases/a/repo/a": "" });
    execFileSync("mkfifo", [join(path, "cases/a/repo/pipe")]);
    expect(await refusalOf(path)).toContain("pipe is not a file");
  });

  test("but for the plugin around it, which is frozen without the suite", async () => {
    const files = { ".claude-plugin/plugin.json": "{}", ".gitignore": "secret.md\nother/" };
    const { suite, blobs } = await loadSuite(
      project({ plugin: ".." }, { ...files, ".env": "key" }),
    );
    expect(await textsOf(blobs, suite.arms[0].guidance.plugins[0].tree)).toEqual(files);
    blobs.close();
  });
});

test("private cases are pinned by one hash, in a folder or in a bucket", async () => {
  const files = { "h/case.yaml": caseText, "h/repo/a.txt": "private" };
  const from = writeFolder(files);
  const unpinned = await refusalOf(suiteWith({ holdout: { from } }));
  const [, sha256] = /are not pinned.* sha256: (\w+)/.exec(unpinned);
  const path = suiteWith({ holdout: { from, sha256 } });
  const { cases } = await suiteAt(path);
  expect(cases).toMatchObject([{ split: "public" }, { id: "h", split: "holdout" }]);

  writeFolder({ "h/repo/a.txt": "edited" }, from);
  expect(await refusalOf(path)).toContain("have changed since they were pinned");
  expect((await suiteAt(path, { split: "public" })).cases).toHaveLength(1);

  writeFolder({ "h/repo/.git/HEAD": "" }, from);
  expect(await refusalOf(path)).toContain("The hash cannot cover h/repo/.git");

  const env = s3Env();
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const store = await openStore(env.SWEEPYARD_STORE);
  for (const [key, content] of Object.entries(files)) await store.put(key, content);
  store.close();
  expect((await suiteAt(path, { holdout: env.SWEEPYARD_STORE })).cases).toEqual(cases);
});
