import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse as parseShell } from "shell-quote";
import { describe, expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { readPreferences } from "../orchestrator/audit/preferences.ts";
import { program } from "../orchestrator/cli/program.ts";
import { packageRoot } from "../orchestrator/package-root.ts";
import { examplesOf, filesIn, pages, textOf } from "./support/examples.ts";
import { writeFolder } from "./support/folders.ts";
import { exec } from "./support/stack.ts";
import { caseWith, suiteAt, suiteWith } from "./support/suites.ts";

const examples = pages.flatMap(examplesOf);
const written = (wanted) => examples.filter(({ language }) => language === wanted);

test("every block is of a kind that a test covers", () => {
  const others = examples
    .filter(({ language, label }) => !(language === "sh" && ["", "not-run"].includes(label)))
    .filter(({ language }) => !["yaml", "text", "inline"].includes(language))
    .map(({ page, language }) => `${page}: ${language}`);
  // tests/walk-throughs.test.ts runs the first, and orchestrator/export/export.test.ts the second.
  expect(others).toEqual(["docs/architecture.md: ts", "docs/results.md: sql"]);
});

describe("YAML", () => {
  const files = (...paths) => Object.fromEntries(paths.map((path) => [path, "Text.\n"]));

  /** A fragment takes the keys that it lacks from a minimal file, and gets the files that it names. */
  const loaders = {
    "sweep.yaml"(fragment) {
      const models = { sonnet: { host: "claude-code", model: "claude-sonnet-5-5" } };
      const named = files("arms/guided.md", "corrections/distil.mjs", "rehearsed-rules.md");
      const scripts = { careless: { steps: [{ say: "No." }] } };
      const suite = suiteWith(
        { models, ...fragment },
        { ...named, "cases/a/case.yaml": caseWith({ scripts }) },
      );
      return suiteAt(suite, { split: "public" });
    },
    "case.yaml"(fragment) {
      const beside = ["hidden/accept.mjs", "solutions/total.mjs", "commits/discounts/a", "edits/a"];
      const fix = { message: "Fix", write: { "total.mjs": "one\ntwo\n" } };
      const branches = { "fix-total": { pushed: true, commits: [fix] } };
      const suite = suiteWith(undefined, {
        ...files(...beside.map((path) => `cases/a/${path}`)),
        ...files("cases/a/repo/total.mjs", "repos/atlas/old.mjs"),
        "repos/atlas-history.yaml": [fix],
        "cases/a/case.yaml": caseWith({ branches, ...fragment }),
      });
      return suiteAt(suite);
    },
    "sweepyard.yaml": (file) =>
      suiteAt(
        writeFolder({
          ".claude-plugin/plugin.json": '{ "name": "notes" }',
          "skills/changelog/SKILL.md": "---\nname: changelog\ndescription: Writes one.\n---\n",
          "evals/write-changelog/case.yaml": {
            execution: { prompt: "Write a changelog." },
            graders: [
              { name: "has-entry", type: "regex", pattern: "Unreleased" },
              { name: "ran-tests", type: "tool_used", tool: "Read", input_match: "test" },
            ],
          },
          "evals/sweepyard.yaml": file,
        }),
      ),
    "preferences.yaml": async (file) =>
      readPreferences(
        join(writeFolder({ "preferences.yaml": file }), "preferences.yaml"),
        await suiteAt(suiteWith({}, { "cases/a/case.yaml": caseWith({ tags: ["tally"] }) })),
      ),
  };

  test.each(written("yaml"))("$page: a $label loads", async ({ label, text }) => {
    expect(Object.keys(loaders), "the file's name must follow ```yaml").toContain(label);
    await expect(loaders[label](parseYaml(text, { merge: true }))).resolves.toBeDefined();
  });
});

describe("commands", () => {
  (function disarm(command) {
    command.configureOutput({ writeOut() {}, writeErr() {} });
    if (command.commands.length === 0) command.action(() => {});
    command.commands.forEach(disarm);
  })(program);

  /** The arguments of each `sweepyard` that a script calls. A variable stands for the number 1. */
  function callsIn(script) {
    const calls = script.replaceAll("\\\n", " ").matchAll(/(?<![^\s(])sweepyard +(?:-- )?(\S.*)/g);
    return [...calls].flatMap(([, rest]) => {
      const words = parseShell(rest, () => "1").map((word) => word.pattern ?? word);
      const end = words.findIndex((word) => typeof word !== "string");
      const isLast = end === -1 || "comment" in words[end];
      return [end === -1 ? words : words.slice(0, end), ...(isLast ? [] : callsIn(rest))];
    });
  }

  const faultOf = (args) =>
    program.parseAsync(args, { from: "user" }).then(
      () => [],
      (error) => (error.exitCode === 0 ? [] : [`sweepyard ${args.join(" ")}: ${error.message}`]),
    );

  async function faultsIn(script) {
    const faults = [];
    for (const args of callsIn(script)) faults.push(...(await faultOf(args)));
    return faults;
  }

  /** Prose leaves out arguments and has placeholders, so only its commands and flags are held. */
  function unknownIn(mention) {
    const words = mention.replace(/^sweepyard /, "").split(/[\s[\]]+/);
    let command = program;
    for (const word of words) {
      const below = command.commands.find((each) => each.name() === word);
      if (!below) break;
      command = below;
    }
    if (command === program) return /^sweepyard [a-z]/.test(mention) ? [mention] : [];
    const flags = ["--help", ...command.options.flatMap(({ long, short }) => [long, short])];
    return words.some((word) => /^--?[a-z]/.test(word) && !flags.includes(word)) ? [mention] : [];
  }

  test("an unknown command, flag or value is found wherever it stands", async () => {
    const script = [
      "sweepyard list && sweepyard lsit",
      "ID=$(sweepyard run 'my suite' \\\n  --detatch) # sweepyard list",
      "npx sweepyard -- report a --format pdf > out",
    ];
    expect(await faultsIn(script.join("\n"))).toEqual([
      expect.stringContaining("unknown command 'lsit'"),
      expect.stringContaining("unknown option '--detatch'"),
      expect.stringContaining("'pdf' is invalid"),
    ]);
    expect(["sweepyard lsit", "schedule list [--csv]"].flatMap(unknownIn)).toHaveLength(2);
  });

  test.each(written("sh"))("$page: block %$ parses, and names real files", async ({ text }) => {
    await exec("bash", ["-n", "-c", text]);
    expect(await faultsIn(text)).toEqual([]);
    const paths =
      text.match(/(?<![^\s(])(cases|infra|orchestrator|scripts|tests)\/[\w./-]+/g) ?? [];
    expect(paths.filter((path) => !existsSync(join(packageRoot, path)))).toEqual([]);
  });

  test("prose names only real commands and their flags", () => {
    expect(written("inline").flatMap(({ text }) => unknownIn(text))).toEqual([]);
  });

  test("the commands in infra/ parse", async () => {
    const text = filesIn("infra").map(textOf).join("\n");
    expect(callsIn(text)).toContainEqual(["image", "build"]);
    expect(await faultsIn(text)).toEqual([]);
  });
});
