import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { markdown } from "../../../tests/formats/desk-plugin.ts";
import { writeFolder } from "../../../tests/support/folders.ts";
import { refusalOf, suiteAt, suiteWith } from "../../../tests/support/suites.ts";
import { loadSuite } from "../load.ts";
import { unpackTree } from "../tree.ts";

beforeEach(() => {
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
  vi.unstubAllEnvs();
});

const skill = {
  "SKILL.md": markdown({ name: "tally", description: "Counts rows." }, "Count twice."),
};
const evals = (...cases) => ({ "evals/evals.json": JSON.stringify({ evals: cases }, null, "\t") });
const oneEval = evals({ id: 1, prompt: "Count.", assertions: ["It counts"] });

test("a flag that a format would ignore is refused", async () => {
  expect(await refusalOf(suiteWith(), { allowTools: ["Bash"] })).toContain(
    "--allow-tools does not apply",
  );
  const folder = writeFolder({ ...skill, ...oneEval });
  expect(await refusalOf(folder, { allowEnv: ["A"] })).toContain("evals-json format");
});

test("the suite nearest the top is the one meant, and several are not merged", async () => {
  const folder = writeFolder({ ...skill, ...oneEval, "evals/files/deep/task.toml": "" });
  expect((await suiteAt(folder)).origin).toBe("evals-json");
  const many = writeFolder({ "a/evals/evals.json": "{}", "b/evals/evals.json": "{}" });
  expect(await refusalOf(many)).toContain("Name one: a/evals/evals.json, b/evals/evals.json");
});

describe("evals.json", () => {
  test("its variants load, and prose always reaches a judge", async () => {
    const files = evals(
      { id: 1, prompt: "A", expectations: ["Note: it counts"] },
      {
        id: "two",
        prompt: "B",
        case_set: "release",
        assertions: [{ text: "response_contains: 1+1" }],
      },
      { id: 3, prompt: "C", expected_output: "A count.", assertions: ["exit_status:completed"] },
    );
    const { cases } = await suiteAt(writeFolder({ ...skill, ...files }));
    const scored = cases.map(({ checks }) => checks.filter(({ axis }) => axis === "score"));
    expect(cases.map(({ id, tags }) => [id, ...tags].join())).toEqual(["1", "two,release", "3"]);
    expect(scored).toMatchObject([
      [{ type: "judge" }],
      [{ type: "regex", options: { pattern: "1\\+1" } }],
      [{ name: "expected-output", type: "judge" }],
    ]);
  });

  test("other authors' spellings load, with the skill in a folder of its own", async () => {
    const behavior = [{ description: "Counts", pattern: "rows?" }];
    const list = [
      { name: "rows", question: "Count.", ground_truth: "Three.", expected_behavior: behavior },
    ];
    const files = {
      "skills/tally/SKILL.md": skill["SKILL.md"],
      "evals/evals.json": JSON.stringify(list),
    };
    const { cases, arms } = await suiteAt(writeFolder(files));
    expect(arms[1].guidance.skills[0].name).toBe("tally");
    expect(cases[0]).toMatchObject({ id: "rows", stage: { turns: ["Count."] } });
    expect(cases[0].checks[0].options.criteria).toMatch(/Counts.*rows\?.*Three/s);
  });

  test.each([
    [{ expected_output: "" }, "nothing to grade"],
    [{ assertions: ["environment_state:a=b"] }, "environment_state is not supported"],
    [{ assertions: ["A"], files: ["rows.csv"] }, "rows.csv does not exist"],
    [{ assertions: ["A"], files: ["/etc/passwd"] }, "outside the suite's folder"],
    [{ assertions: ["A"], files: ["evals"] }, "holds the assertions"],
  ])("refuses %j", async (fields, message) => {
    const folder = writeFolder({ ...skill, ...evals({ id: 1, prompt: "A", ...fields }) });
    expect(await refusalOf(folder)).toContain(message);
  });

  test("the agent's skill holds no answers, and a missing skill is named", async () => {
    const folder = writeFolder({
      ...skill,
      ...oneEval,
      "tests/specification.yaml": "",
      "notes.md": "",
    });
    const { suite, blobs } = await loadSuite(folder);
    const tree = await unpackTree(await blobs.file(suite.arms[1].guidance.skills[0].tree));
    blobs.close();
    const files = [...tree].filter(([, { kind }]) => kind === "file");
    expect(files.map(([path]) => path)).toEqual(["SKILL.md", "notes.md"]);

    const alone = writeFolder(oneEval);
    expect(await refusalOf(alone)).toContain("there is no SKILL.md");
    const forced = await suiteAt(alone, {
      skill: folder,
      skillMode: "force",
      promptOnly: "Count.",
    });
    expect(forced.arms).toMatchObject([
      { name: "without" },
      { name: "prompt-only", guidance: { request: "Count.", skills: [] } },
      { name: "with", guidance: { system: skill["SKILL.md"], skills: [] } },
    ]);
  });
});

describe("skill-harness", () => {
  const scenario = (id, fields = {}) => ({
    id,
    title: id,
    turns: ["Go."],
    checklist: ["goes"],
    ...fields,
  });
  const specification = (...scenarios) =>
    writeFolder({
      ...skill,
      "tests/odd/_stagged/a": "",
      "tests/specification.yaml": {
        ...{ skill: "tally", judge_persona: "careful.", scenarios, critical: ["A1"] },
        ship_bar: { total: scenarios.length, min_pass: 1 },
      },
    });

  test("the ship bar is the gate, and a partial run has none", async () => {
    const folder = specification(scenario("A1"), scenario("B1", { pass_threshold: 0.8, reps: 5 }));
    const { gate, cases } = await suiteAt(folder);
    expect(cases[1].reps).toBe(5);
    expect(gate).toEqual({
      ...{ arms: ["with"], minCases: 1, complete: true, casePassRates: { A1: 1, B1: 0.8 } },
      ...{ criticalCases: ["A1"], requiredCases: ["B1"] },
    });
    expect((await suiteAt(folder, { tag: ["critical"] })).gate).toBeUndefined();
  });

  test.each([
    [{ env: { extensions: ["x.ts"] } }, "env.extensions: pi extensions are not supported"],
    [{ assert: { trajectory: {} } }, "Trajectory gates are not supported"],
    [{ mode: "seeded" }, "needs a fixture"],
    [{ mode: "seeded", fixture: "odd" }, "_stagged is neither"],
    [{ mode: "seeded", fixture: "." }, "the agent would see its checks"],
    [{ checklist: [{ a: "b" }] }, "checklist[0]: Expected text"],
  ])("refuses %j", async (fields, message) => {
    expect(await refusalOf(specification(scenario("A1", fields)))).toContain(message);
  });
});

describe("neckbeard", () => {
  const task = {
    ...{ id: "rows", class: "bug-diagnosis", prompt: "A row is lost.", context: "See repo/a.py." },
    ...{ ground_truth: "The loop starts at 1.", expected_boundary: "unit", visibility: "holdout" },
  };
  const files = { ...skill, "eval/fixtures/rows/task.yaml": task };

  test("the agent gets no ground truth, and the dimensions stay apart", async () => {
    const { cases } = await suiteAt(writeFolder({ ...files, "eval/fixtures/rows/repo/a.py": "" }));
    const [{ stage, checks, split, family }] = cases;
    expect([split, family]).toEqual(["holdout", "bug-diagnosis"]);
    expect(JSON.stringify(stage)).not.toContain("loop");
    expect(checks[0].options.criteria).toContain("The loop starts at 1.");
    expect(Object.keys(checks[0].options.dimensions)).toHaveLength(8);
  });

  test("an emptied task is refused, and not skipped", async () => {
    const more = { "eval/fixtures/rows/repo/task.yaml": "", "eval/fixtures/lost/task.yaml": "" };
    expect(await refusalOf(writeFolder({ ...files, ...more }))).toMatch(
      /^eval\/fixtures\/lost\/task.yaml:1[^\n]*$/,
    );
  });

  test("a task that speaks of a repository needs one", async () => {
    expect(await refusalOf(writeFolder(files))).toContain("eval/fixtures/rows/repo does not exist");
  });
});

describe("Harbor", () => {
  const task = (toml, files = {}) =>
    writeFolder({
      "task.toml": toml,
      "instruction.md": "# A CANARY line\n\n# Title\nDo it.\n",
      "environment/Dockerfile": "FROM scratch\n",
      "tests/test.sh": "true\n",
      ...files,
    });

  test("a misspelt key is named, with the right one", async () => {
    const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    onTestFinished(() => stderr.mockRestore());
    await suiteAt(task("[agent]\ntimeout_secs = 9"));
    expect(stderr.mock.calls.join()).toMatch(/task.toml:2: .* Did you mean "timeout_sec"/);
  });

  test("limits, legacy keys and the task's own allow-list", async () => {
    const toml = `[agent]\ntimeout_sec = 9.0\n[environment]\nmemory = "2G"\nnetwork_mode = "allowlist"\nallowed_hosts = ["a.invalid"]`;
    const [{ stage }] = (await suiteAt(task(toml))).cases;
    expect(stage).toMatchObject({
      turns: ["# Title\nDo it."],
      network: ["a.invalid"],
      limits: { timeoutMs: 9000, memoryMb: 2048 },
    });
    expect((await suiteAt(task(""))).cases[0].stage.network).toEqual([]);
  });

  test.each([
    ["[agent]\n\n[environment]\ngpus = 1", "task.toml:4: environment.gpus: GPUs are not supported"],
    ['[[steps]]\nname = "a"', "several steps are not supported"],
    ['[agent]\nuser = "dev"', "other than root"],
    ['[agent]\nnetwork_mode = "no-network"', "Different networks"],
    ["[agent]\ntimeout_sec = ", "task.toml:2:"],
  ])("refuses %j", async (toml, message) => {
    expect(await refusalOf(task(toml))).toContain(message);
  });

  test("refuses Compose, and tests that are a link to the outside", async () => {
    expect(await refusalOf(task("", { "environment/docker-compose.yaml": "" }))).toContain(
      "Compose",
    );
    const folder = task("");
    symlinkSync("/etc/passwd", join(folder, "tests/users"));
    expect(await refusalOf(folder)).toContain("leaves its tree");
  });

  test("a variable needs the operator's word, and a key never passes", async () => {
    vi.stubEnv("TOKEN", "planted");
    vi.stubEnv("OPENAI_API_KEY", "planted");
    const asking = (name) => task(`[verifier.env]\nA = "\${${name}}"`);
    expect(await refusalOf(asking("TOKEN"))).toContain("--allow-env TOKEN");
    const { cases } = await suiteAt(asking("TOKEN"), { allowEnv: ["TOKEN"] });
    expect(cases[0].stage.verifier.env).toEqual({ A: "planted" });
    const allowEnv = ["OPENAI_API_KEY"];
    expect(await refusalOf(asking("OPENAI_API_KEY"), { allowEnv })).toContain("never enter");
  });
});
