import { expect, test } from "vitest";
import { runCli } from "./support/cli.ts";
import { fix, script, totalSuite } from "./support/total-suite.ts";

const check = (suite, ...flags) => runCli(["check", suite, "--sandbox", "process", ...flags]);
const fixed = { name: "fixed", type: "regex", file: "total.mjs", pattern: ", 0\\)" };
const noCommit = { name: "no-commit", type: "git", commits: 0 };
const commits = [fix, { run: "git commit -qam Fix" }];

test("names each kind of fault, and exits 1", async () => {
  const suite = totalSuite({
    idle: {
      checks: [noCommit],
      scripts: { good: script([fix]), bad: script(commits, ["no-commit"]) },
    },
    loose: {
      checks: [
        { ...fixed, pattern: "reduce", axis: "correctness" },
        { name: "long", type: "words", min: 99 },
      ],
      scripts: { good: script([fix]) },
    },
    unready: { setup: "exit 7", checks: [fixed], scripts: { good: script([fix]) } },
    unscripted: { checks: [fixed] },
  });
  const { stdout, exitCode } = await check(suite, "--json");
  const kinds = JSON.parse(stdout).cases.map((one) => [
    one.case,
    one.findings.map(({ kind }) => kind),
  ]);
  expect(Object.fromEntries(kinds)).toEqual({
    idle: ["idle"],
    loose: ["mismatch", "never-fails", "never-passes", "matches-fixture"],
    unready: ["broken-script"],
    unscripted: ["no-script"],
  });
  expect(exitCode).toBe(1);
});

test("`requires` cures free points, and a judge is named as not calibrated", async () => {
  const judge = { name: "kind", type: "judge", model: "claude-sonnet-4-5", criteria: "Kind." };
  const suite = totalSuite({
    tied: {
      checks: [{ ...noCommit, requires: "fixed" }, { ...fixed, axis: "correctness" }, judge],
      scripts: {
        good: script([fix]),
        bad: script(commits, ["no-commit"]),
        lazy: script([], ["fixed", "no-commit"]),
      },
    },
  });
  expect(await check(suite)).toMatchObject({
    stdout:
      "ok    tied (2 checks, 3 scripts; judges not calibrated: kind)\n0 findings in 1 case.\n",
    exitCode: 0,
  });
});
