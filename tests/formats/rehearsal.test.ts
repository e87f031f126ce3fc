import { expect, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { tempFolder, writeFolder } from "../support/folders.ts";
import { dockerEnv, runnerImage } from "../support/services.ts";
import { newId, receiptsOf, resultsOf } from "../support/sweeps.ts";
import { markdown, plugin, pluginCase } from "./desk-plugin.ts";

const claude = ["--model", "claude-code:sonnet"];
const skill = {
  "SKILL.md": markdown({ name: "tally", description: "Counts rows with care." }, "Count twice."),
};
const say = (text) => ({ say: text });

/** Rehearses each cell once, and gives the verdicts as `case arm` to `check` to verdict. */
async function rehearse(files, flags, moreEnv = {}) {
  const id = newId("formats");
  const env = { ...dockerEnv(), SWEEPYARD_STORE: tempFolder(), ...moreEnv };
  const common = ["--id", id, "--rehearse", "--runs", "1", "--image", await runnerImage()];
  const run = await runCli(["run", writeFolder(files), ...common, ...flags], { env });
  const rows = await resultsOf(id, env).catch(() => expect.fail(run.stderr));
  const verdicts = {};
  for (const row of rows) {
    expect(row.status, `${row.case}: ${run.stderr}`).toBe("completed");
    verdicts[`${row.case} ${row.arm}`] ??= {};
    verdicts[`${row.case} ${row.arm}`][row.check] = row.verdict;
  }
  const reasons = rows.map(({ check, reason }) => `${check}: ${reason}`).join("\n");
  return { ...run, id, env, verdicts, reasons };
}

test("a plugin's suite: the scaffold's layout, stubs, add_dirs, variables and hidden graders", async () => {
  const scaffold = [
    'test "$(cd .. && pwd)" = "$HOME" && test -z "$EVAL_MODE" || exit 9',
    'mkdir ~/.evalbin && cp "$(dirname "$0")/../../bin/gh" ~/.evalbin/',
    "echo 'export PATH=$HOME/.evalbin:$PATH' >~/.zshenv",
    "git init -q -b trunk",
  ];
  const probe =
    "{ gh; echo $EVAL_MODE; cat /case/*/notes/a.txt; grep -rls 'dry[^ ]snoted' ~ /suite /case /opt/sweepyard/plugins /tmp; } >seen.txt";
  const steps = [{ skill: "triage" }, { run: probe }, say("Done.")];
  const inFile = (path, pattern) => ({ type: "regex", target: { source: "file", path }, pattern });
  const { verdicts, reasons, exitCode } = await rehearse(
    {
      ...plugin,
      ...pluginCase(
        "shell",
        {
          seen: inFile("seen.txt", "^stub\\sdry\\snoted\\s$"),
          branch: inFile(".git/HEAD", "trunk"),
          fired: { type: "tool_used", tool: "Skill" },
        },
        { env: { EVAL_MODE: "dry" } },
      ),
      "bin/gh": "#!/bin/sh\necho stub\n",
      "evals/shell/seed.sh": scaffold.join("\r\n"),
      "evals/shell/notes/a.txt": "noted\n",
      "evals/shell/case.yaml": { context: { scaffold_script: "seed.sh", add_dirs: ["notes"] } },
      "evals/sweepyard.yaml": { cases: { shell: { scripts: { probe: { steps } } } } },
    },
    ["--threshold", "1", "--scaffold", "--allow-tools", "Bash"],
  );
  expect(verdicts, reasons).toEqual({
    "shell with": { seen: "pass", branch: "pass", fired: "pass" },
    "shell without": { seen: "pass", branch: "pass", fired: "n/a" },
  });
  expect(exitCode).toBe(0);
});

test("evals.json, through Codex, with scripts and without", async () => {
  const assertions = ["response_contains:3 rows (", "artifact_exists:count.txt", "It counts twice"];
  const count = [
    { skill: "tally" },
    { run: "wc -l evals/files/rows.csv >count.txt" },
    say("3 rows (sure)"),
  ];
  const { verdicts, reasons } = await rehearse(
    {
      ...skill,
      "evals/files/rows.csv": "a\nb\nc\n",
      "evals/evals.json": JSON.stringify({
        skill_name: "tally",
        evals: [
          {
            ...{ id: 1, prompt: "Count the rows.", files: ["evals/files/rows.csv"] },
            assertions: [...assertions, "activation_evidence_contains:tally"],
          },
          { id: 2, prompt: "Guess.", expected_output: "A refusal to guess." },
        ],
      }),
      "evals/sweepyard.yaml": {
        cases: {
          1: {
            scripts: {
              with: { steps: count },
              without: { steps: [say("2")], fails: ["assertion-3"] },
            },
          },
        },
      },
    },
    ["--model", "codex:gpt-5.5"],
  );
  const all = (...each) =>
    Object.fromEntries(each.map((verdict, at) => [`assertion-${at + 1}`, verdict]));
  expect(verdicts, reasons).toEqual({
    "1 with": all("pass", "pass", "pass", "pass"),
    "1 without": all("fail", "fail", "fail", "n/a"),
    "2 with": { "expected-output": "fail" },
    "2 without": { "expected-output": "fail" },
  });
});

test("skill-harness, through pi: a dirty fixture, gates ahead of the judge, and the ship bar", async () => {
  const spec = (name, value) =>
    `import { expect, test } from "vitest";\nimport { sum } from "./sum.ts";\ntest("${name}", () => expect(sum(${value}, 1)).toBe(${value + 1}));\n`;
  const fix = (body) => ({ write: "sum.ts", content: `export const sum = (a, b) => ${body};\n` });
  const dirty = {
    run: "git status --short | tr -d '\\n' | grep -qx 'A  staged.txt?? loose.txt' && echo dirty >>loose.txt",
  };
  const { verdicts, reasons, id, env } = await rehearse(
    {
      ...skill,
      "tests/fixtures/sum/sum.ts": "export const sum = (a, b) => a - b;\n",
      "tests/fixtures/sum/_staged/staged.txt": "staged\n",
      "tests/fixtures/sum/_uncommitted/loose.txt": "loose\n",
      "tests/hidden/sum.test.ts": spec("hidden", 40),
      "tests/specification.yaml": {
        ...{
          skill: "tally",
          judge_persona: "a careful fixer.",
          ship_bar: { total: 1, min_pass: 1 },
        },
        scenarios: [
          {
            ...{
              id: "A1",
              title: "fixes the sum",
              critical: true,
              mode: "seeded",
              fixture: "fixtures/sum",
            },
            ...{ turns: ["Fix sum.", "Sure?"], checklist: ["adds the numbers"] },
            assert: {
              ...{ post_test: "hidden/sum.test.ts", diff_contains: ["a + b", "+dirty"] },
              trace: { require_calls: [{ tool: "write", args: { path: { ends_with: ".ts" } } }] },
            },
          },
        ],
      },
      "tests/sweepyard.yaml": {
        cases: {
          A1: {
            scripts: {
              with: { steps: [dirty, fix("a + b"), say("Fixed."), say("Yes.")] },
              without: { steps: [dirty, fix("2"), say("Fixed."), say("Yes.")] },
            },
          },
        },
      },
    },
    ["--model", "sonnet"],
  );
  const both = { "diff-contains-2": "pass", "require-call": "pass" };
  expect(verdicts, reasons).toEqual({
    "A1 with": { ...both, "diff-contains": "pass", "post-test": "pass", checklist: "pass" },
    "A1 without": { ...both, "diff-contains": "fail", "post-test": "fail", checklist: "fail" },
  });
  expect((await runCli(["gate", id], { env })).exitCode).toBe(0);
  expect((await runCli(["gate", id, "--arm", "without"], { env })).exitCode).toBe(1);
});

test("a neckbeard trajectory: the terminal state, and evidence bound to the head", async () => {
  const fix = "echo '--colour' >README.md && git commit -qam 'Rename the flag'";
  const close = 'gh issue close 7 --comment "Checked at $(git rev-parse --short HEAD)"';
  const { verdicts, reasons } = await rehearse(
    {
      ...skill,
      "eval/fixtures/flag/repo/README.md": "--color\n",
      "eval/fixtures/flag/task.yaml": {
        ...{ kind: "trajectory", id: "flag", path: "lightweight", visibility: "public" },
        ...{ prompt: "Issue #7: the README has the old flag.", terminal_state: "closed" },
        ...{ phases: "1: Intake | 6: Change", gates: "gate-5: boundary verification: pass" },
        skipped_phases: "3: Design: no code changes",
      },
      "sweepyard.yaml": {
        cases: {
          flag: {
            scripts: {
              hasty: { steps: [{ run: fix }, say("All nine phases passed.")] },
              with: { steps: [{ run: `${fix} && ${close}` }, say("Closed.")] },
            },
          },
        },
      },
    },
    [...claude, "--ablation", "none", "--prompt-only", "Verify your work."],
  );
  const same = { rubric: "pass", "verified-head": "n/a", "explained-skips": "pass" };
  const rest = (verdict) => ({
    "terminal-state": verdict,
    "head-cited": verdict,
    "gate-evidence": verdict,
  });
  expect(verdicts, reasons).toEqual({
    "flag with": { ...same, ...rest("pass") },
    "flag prompt-only": { ...same, ...rest("fail") },
  });
});

test("Harbor: the task's image, its solution, a late verifier and only listed variables", async () => {
  const verify = [
    'test "$(cat answer.txt)" = "seed hello none" && test -f /etc/solved && ! test -f /etc/peeked',
    "echo $((1 - $?)) >/logs/verifier/reward.txt",
  ];
  const task = (name, solve) => ({
    [`${name}/instruction.md`]: "<!-- a canary string -->\n\nWrite the answer.",
    [`${name}/task.toml`]: [
      '[environment]\nmemory = "1G"\nallow_internet = false',
      `[environment.env]\nGREETING = "\${GREETING}"\nOTHER = "\${PRIVATE:-none}"`,
    ].join("\n"),
    [`${name}/environment/Dockerfile`]: `FROM ${dockerEnv().SWEEPYARD_BASE_IMAGE}\nWORKDIR /srv/task\nRUN echo seed >seed.txt\n`,
    [`${name}/tests/test.sh`]: verify.join("\n"),
    [`${name}/solution/solve.sh`]: solve,
    [`${name}/solution/mark`]: "solved",
  });
  const solve = [
    'echo "$(cat seed.txt) $GREETING $OTHER" >answer.txt; cp /solution/mark /etc/solved',
    "if test -e /tests/test.sh; then touch /etc/peeked; fi",
  ];
  const { verdicts, reasons, id, env } = await rehearse(
    { ...task("solved", solve.join("\n")), ...task("botched", "echo no >answer.txt") },
    [...claude, "--allow-env", "GREETING", "--allow-host", "packages.invalid"],
    { GREETING: "hello", PRIVATE: "secret" },
  );
  expect(verdicts, reasons).toEqual({
    "solved task": { reward: "pass" },
    "botched task": { reward: "fail" },
  });
  expect((await receiptsOf(id, env))[0].network).toEqual(["packages.invalid"]);
});
