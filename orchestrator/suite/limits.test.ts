import { expect, test } from "vitest";
import { writeFolder } from "../../tests/support/folders.ts";
import { caseWith, refusalOf, suiteWith } from "../../tests/support/suites.ts";

const large = "x".repeat(2_000_000);
const named = (count, value) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`n${index}`, value]));
const sweepText = (text) => () => suiteWith({}, { "sweep.yaml": `arms: {a: }\n${text}` });
const oneCase = (fields, files) => () =>
  suiteWith({}, { "cases/a/case.yaml": caseWith(fields), ...files });
const harborTask = (toml) => () =>
  writeFolder({
    "task.toml": toml,
    "instruction.md": "Do it.",
    "environment/Dockerfile": "FROM scratch",
    "tests/test.sh": "true",
  });

test.each([
  ["comment lines", sweepText("#\n".repeat(1_000_000)), "over 100000 lines"],
  ["bad escapes", sweepText(`name: "${"\\q".repeat(1_000_000)}"`), ":2: Invalid escape"],
  ["values", sweepText(`name: [${"1,".repeat(50_000)}]`), "over 50000 values"],
  ["aliases", sweepText(`name: [&a a${", *a".repeat(1001)}]`), "over 1000 aliases"],
  ["text by alias", sweepText(`name: [&a ${large}${", *a".repeat(9)}]`), "over 8388608 characters"],
  ["a name", () => suiteWith({ arms: { ["a".repeat(121)]: {} } }), "120 characters"],
  ["arms", () => suiteWith({ arms: named(101, null) }), "100"],
  ["models", () => suiteWith({ models: named(101, { host: "scripted" }) }), "100"],
  ["turns", oneCase({ turns: Array(1001).fill("Hi.") }), "1000 items"],
  [
    "a glob",
    oneCase({ checks: [{ name: "a", type: "diff-scope", allow: "a".repeat(1001) }] }),
    "1000 characters",
  ],
  ["a tree's levels", oneCase({}, { [`cases/a/repo/${"a/".repeat(65)}a`]: "" }), "64 levels"],
  [
    "joined instructions",
    () => suiteWith({ arms: { a: { instructions: Array(999).fill("a.md") } } }, { "a.md": large }),
    "instructions: This has 4000000 bytes",
  ],
  [
    "one file in many steps",
    oneCase(
      { scripts: { s: { steps: [...Array(999).fill({ write: "a", from: "a" }), { say: "." }] } } },
      { "cases/a/a": large },
    ),
    "over 134217728 characters",
  ],
  [
    "a skill's frontmatter",
    () =>
      suiteWith(
        { arms: { a: { skills: "s" } } },
        { "s/SKILL.md": `---\ndescription: ${"[".repeat(70_000)}\n---\n` },
      ),
    "SKILL.md:1: Its frontmatter has over 65536 bytes",
  ],
  [
    "JSON's levels",
    () => writeFolder({ "SKILL.md": "", "evals/evals.json": "[".repeat(100_000) }),
    "nests over 64",
  ],
  ["TOML's size", harborTask(`${"a.".repeat(40_000)}a = 1`), "the limit is 65536"],
  ["TOML's levels", harborTask(`a = ${"[".repeat(60_000)}`), "task.toml:1: "],
])("past the limit on %s, a suite is refused", async (_, write, message) => {
  expect(await refusalOf(write())).toContain(message);
});
