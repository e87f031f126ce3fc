import fc from "fast-check";
import { expect, test } from "vitest";
import { runCli } from "../../tests/support/cli.ts";
import { caseWith, suiteAt, suiteWith } from "../../tests/support/suites.ts";
import { countCells, makePlan } from "./make-plan.ts";
import { blockOf, cellAt, planSchema } from "./plan.ts";
import { sessionFor } from "./session-for.ts";

const run = { id: "test", rehearse: false, sandbox: "docker" };
const scripts = { good: { steps: [{ say: "Good." }] }, bad: { steps: [{ say: "Bad." }] } };
const arms = {
  bare: { rehearsal: { good: 1, bad: 3 } },
  guided: { instructions: "rules.md", byTag: { web: { request: "Mind the web." } } },
  twin: {},
};
const path = suiteWith(
  { arms, models: { dry: { host: "scripted", timeout: "1m", maxTurns: 500 } } },
  {
    "rules.md": "Be brief.\n",
    "cases/a/case.yaml": caseWith({ scripts }),
    "cases/b/case.yaml": caseWith({ scripts, tags: ["web"] }),
  },
);
const suite = await suiteAt(path);

const copies = (item, count) =>
  Array.from({ length: count }, (_, index) => ({ ...item, id: `${index}`, name: `${index}` }));
const sized = (cases, armCount, models, reps, seed = 1) => ({
  ...suite,
  cases: copies(suite.cases[0], cases),
  arms: copies(suite.arms[0], armCount),
  models: copies(suite.models[0], models),
  reps,
  seed,
});

function sessionsOf(source) {
  const plan = makePlan(source, run);
  const cells = plan.cells.map((_, number) => cellAt(plan, number));
  return new Map(
    cells.map((cell) => [`${cell.case.id} ${cell.arm.name} ${cell.rep}`, sessionFor(plan, cell)]),
  );
}

test("every cell comes once, rep by rep, with the arms of a block together", () => {
  const count = fc.integer({ min: 1, max: 4 });
  const property = fc.property(count, count, count, count, fc.integer(), (...sizes) => {
    const [cases, armCount, models, reps] = sizes;
    const plan = planSchema.parse(makePlan(sized(...sizes), run));
    expect(plan.cells).toHaveLength(cases * armCount * models * reps);
    expect(new Set(plan.cells.map(String)).size).toBe(plan.cells.length);
    for (const [number, [, , , rep]] of plan.cells.entries()) {
      expect(blockOf(plan, number)).toBe(blockOf(plan, number - (number % armCount)));
      expect(rep).toBe(1 + Math.floor(number / (cases * armCount * models)));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("the seed fixes the order, and no arm tends to go first", () => {
  const cellsFor = (seed) => makePlan(sized(100, 3, 1, 30, seed), run).cells;
  const cells = cellsFor(1);
  expect(String(cellsFor(1))).toBe(String(cells));
  expect(String(cellsFor(2))).not.toBe(String(cells));
  for (const arm of [0, 1, 2]) {
    const firsts = cells.filter((cell, number) => number % 3 === 0 && cell[1] === arm);
    expect(firsts.length / 3000).toBeCloseTo(1 / 3, 1);
  }
});

test("a case's own reps, arms and models are honoured", () => {
  const source = sized(2, 2, 2, 1);
  Object.assign(source.cases[0], { reps: 3, arms: ["1"], models: ["0"] });
  const { cells } = makePlan(source, run);
  expect(cells.filter(([task]) => task === 0).map(String)).toEqual([
    "0,1,0,1",
    "0,1,0,2",
    "0,1,0,3",
  ]);
  expect([cells.length, countCells(source)]).toEqual([7, 7]);
});

test("a plan that could not run is refused", () => {
  const unscripted = { ...suite, cases: [{ ...suite.cases[0], scripts: [] }] };
  expect(() => makePlan(unscripted, run)).toThrow("The case a has no script");
  expect(() => makePlan({ ...suite, models: [] }, run)).toThrow("--model HOST:MODEL");
  const codex = { name: "c", host: "codex", model: "gpt-5", provider: "openai", effort: "wild" };
  expect(() => makePlan({ ...suite, models: [codex] }, run)).toThrow(/codex cannot take .*wild/);
  expect(() => makePlan(sized(101, 1, 1, 10_000), run)).toThrow("more than 1000000 cells");
});

test("scripts are drawn by weight, and by the cell's names alone", () => {
  const all = sessionsOf({ ...suite, reps: 400 });
  const drawn = (arm) =>
    [...all].flatMap(([key, { script }]) => (key.includes(arm) ? script.name : []));
  expect(drawn("bare").filter((name) => name === "bad").length / 800).toBeCloseTo(0.75, 1);
  expect(new Set(drawn("twin"))).toEqual(new Set(["good"]));
  const narrowed = sessionsOf({
    ...suite,
    cases: [suite.cases[1]],
    arms: [suite.arms[0]],
    reps: 20,
  });
  for (const [key, session] of narrowed) expect(session).toEqual(all.get(key));
});

test("a session gets the lower of each limit, and its tag's guidance", () => {
  const sessions = sessionsOf(suite);
  const { stage, guidance } = sessions.get("b guided 1").request;
  expect(stage.limits).toMatchObject({ timeoutMs: 60_000, maxTurns: 100 });
  expect(guidance).toMatchObject({ instructions: "Be brief.\n", request: "Mind the web." });
  expect(sessions.get("a guided 1").request.guidance.request).toBeUndefined();
});

test("a session's hash follows all that reaches it, and nothing else", () => {
  const [task, arm, model] = [suite.cases[0], suite.arms[2], suite.models[0]];
  const hashWith = (change, prepared) =>
    sessionFor({ seed: 1 }, { case: task, arm, model, rep: 1, ...change }, prepared).inputs.session;
  const staged = (change) => ({ case: { ...task, stage: { ...task.stage, ...change } } });
  const scripted = (change) => ({
    case: { ...task, scripts: [{ ...task.scripts[0], ...change }] },
  });
  const same = [
    { case: { ...task, checks: [] } },
    { case: JSON.parse(JSON.stringify(task)) },
    { model: { ...model, name: "other" } },
    staged({ watch: ["node"] }),
    scripted({ fails: ["short"] }),
  ];
  const different = [
    { arm: suite.arms[1] },
    { model: { ...model, timeoutMs: 1 } },
    { model: { ...model, effort: "high" } },
    staged({ turns: ["Other."] }),
    staged({ env: { A: "1" } }),
    scripted({ steps: [{ say: "Other." }] }),
  ];
  const base = hashWith({});
  for (const change of same) expect(hashWith(change)).toBe(base);
  for (const change of different) expect(hashWith(change)).not.toBe(base);
  expect(hashWith({}, { instructions: "Learned.", skills: [], plugins: [] })).not.toBe(base);
});

test("plan shows the matrix and how the arms differ", async () => {
  const { stdout } = await runCli(["plan", path], { cwd: path });
  expect(stdout).toContain("18 cells = 2 cases × 3 arms × 1 model × 3 reps");
  expect(stdout).toMatch(
    /guided\n +\+ instructions \[\w{8}\]: "Be brief."\n +\+ request, for tag web/,
  );
  expect(stdout).toContain("twin: the same guidance as bare");
});

test("plan --json gives the public fields, and what would stop a run", async () => {
  const flags = ["--json", "--case", "a", "--model", "codex:gpt-5"];
  const { stdout, exitCode } = await runCli(["plan", path, ...flags], { cwd: path });
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    cells: 9,
    cases: [{ id: "a", checks: [{ name: "short", type: "words" }] }],
    arms: ["bare", "guided", "twin"],
    models: ["codex:gpt-5"],
    refusals: [expect.stringMatching(/budget|cap/)],
  });
});
