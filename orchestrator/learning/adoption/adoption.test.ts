import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { cliOutput, runCli } from "../../../tests/support/cli.ts";
import { tempFolder, writeFolder } from "../../../tests/support/folders.ts";
import { s3Env } from "../../../tests/support/services.ts";
import { type MadeUpSweep, storeMadeUpSweep } from "../../../tests/support/stored-sweep.ts";
import { caseWith, refusalOf, suiteAt, suiteWith } from "../../../tests/support/suites.ts";
import { reuseOutlook } from "../../outlook/reuse-outlook.ts";
import { reportOnSweep } from "../../report/report.ts";
import { readGrading, writeGrading } from "../../scoring/grading.ts";
import { FolderStore } from "../../store/folder-store.ts";
import { openStore, type Store } from "../../store/store.ts";
import { readPlan } from "../../sweep/read.ts";
import { planWithStore } from "../planning.ts";
import { readLoopStatus } from "../status.ts";
import { activate } from "./activation.ts";
import { decide } from "./decision.ts";
import { exportRevision } from "./export.ts";
import { stateHypothesis } from "./hypothesis.ts";
import { addOutcome } from "./outcomes.ts";
import { pinCurrent, readRevisions, rollBack } from "./revisions.ts";

const text = { prediction: "p", disproof: "d", downside: "o", rollback: "b", rival: "r" };
const statement = { name: "h", arm: "new", ...text };
const models = { opus: { host: "claude-code", model: "claude-y" } };
const arms = { old: { request: "Old." }, new: { skills: "tidy" } };
const files = {
  "cases/b/case.yaml": caseWith({ split: "holdout" }),
  "tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies.\n---\nTidy up.\n",
  "tidy/run.sh": "#!/bin/sh\n",
};
const suiteOf = (fields = {}, more = {}) =>
  suiteWith({ reps: 2, arms, models, ...fields }, { ...files, ...more });
const folderStore = () => new FolderStore(tempFolder());

/** A decision to adopt `new`, on made-up evidence that needs no waiver unless it is changed. */
async function adopted(changes: Partial<MadeUpSweep> = {}, store: Store = folderStore()) {
  const { id = "s", suite = suiteOf() } = changes;
  const plan = await storeMadeUpSweep(store, {
    ...{ id, suite },
    grade: ({ arm }) => (arm.name === "new" ? "pass" : "fail"),
    edit: (draft) => {
      draft.hypothesis = { ...statement, author: "test", at: draft.createdAt };
    },
    ...changes,
  });
  await decide(store, id, { choice: "adopt", reason: "Better." });
  return { store, plan, suite };
}
const first = { expectRevision: 0 };

test("adopting changes nothing, and sound evidence activates with no waiver", async () => {
  const { store, suite } = await adopted();
  expect(await readLoopStatus(store)).toMatchObject({
    scopes: [],
    sweep: { missing: [] },
    next: "sweepyard activate s PATH --expect-revision 0",
  });
  const revision = await activate(store, "s", { ...first, suite: await suiteAt(suite) });
  expect(revision).toMatchObject({ number: 1, active: { waivers: [], models: ["claude-y"] } });

  const folder = tempFolder();
  await exportRevision(store, revision, folder);
  expect(readFileSync(join(folder, "skills/tidy/SKILL.md"), "utf8")).toBe(files["tidy/SKILL.md"]);
  expect(statSync(join(folder, "skills/tidy/run.sh")).mode & 0o100).toBe(0o100);
});

const judge = { name: "tone", type: "judge", criteria: "Kind.", model: "claude-x" };
const weaknesses: Record<string, () => Partial<MadeUpSweep>> = {
  scripted: () => ({ suite: suiteOf({ models: { dry: { host: "scripted" } } }) }),
  stale: () => ({ attempts: () => [{ startedAt: "2020-01-01T00:00:00.000Z" }] }),
  incomplete: () => ({ attempts: ({ number }) => [number === 0 ? { status: "invalid" } : {}] }),
  gate: () => ({ grade: ({ arm }) => (arm.name === "new" ? "fail" : "pass") }),
  "no-holdout": () => ({ suite: suiteOf({ cases: "cases/a" }) }),
  "no-hypothesis": () => ({ edit: undefined }),
  untrusted: () => ({ suite: suiteOf({}, { "cases/a/case.yaml": caseWith({ checks: [judge] }) }) }),
};

test.each(Object.entries(weaknesses))(
  "%s needs a waiver, which the report shows",
  async (kind, weaken) => {
    const { store, plan } = await adopted(weaken());
    await expect(activate(store, "s", first)).rejects.toThrow(`\n  ${kind}: `);
    await expect(activate(store, "s", { ...first, waive: [`${kind}= `] })).rejects.toThrow(
      "REASON",
    );
    expect(await readRevisions(store, "test")).toEqual([]);
    await activate(store, "s", { ...first, waive: [`${kind}=In a hurry`] });
    expect((await reportOnSweep(store, plan)).cautions).toContain(
      `Activated: new became revision 1 of test. Waived: ${kind} (In a hurry).`,
    );
  },
);

test("evidence goes stale with an edit, a regrading, or a baseline that is no longer active", async () => {
  const { store, plan } = await adopted();
  const against = async (more) =>
    activate(store, "s", { ...first, suite: await suiteAt(suiteOf({}, more)) });
  await expect(against({ "tidy/more.md": "More." })).rejects.toThrow("stale: Arms changed: new");
  await expect(against({ "cases/a/case.yaml": caseWith({ turns: "Other." }) })).rejects.toThrow(
    "stale: Cases changed: a",
  );

  const grading = await readGrading(store, plan);
  for (const check of grading.cases[0]?.checks ?? []) check.weight = 2;
  await writeGrading(store, plan, grading);
  await expect(activate(store, "s", first)).rejects.toThrow("changed since the decision");
  await decide(store, "s", { choice: "defer", reason: "Wait." });
  await expect(activate(store, "s", first)).rejects.toThrow("was to defer");

  await adopted({ id: "t" }, store);
  await activate(store, "t", first);
  await expect(activate(store, "t", { expectRevision: 1 })).rejects.toThrow(
    "guidance of revision 1",
  );
});

test("damaged evidence cannot be waived", async () => {
  const { store } = await adopted();
  await store.put((await store.list("sweeps/s/evidence/"))[0] ?? "", "altered");
  await expect(activate(store, "s", { ...first, waive: ["stale=Yes"] })).rejects.toThrow("damaged");
});

async function s3Store() {
  const { SWEEPYARD_STORE = "" } = s3Env();
  return openStore(SWEEPYARD_STORE);
}

test.each([
  ["a folder", async () => folderStore()],
  ["S3", s3Store],
])("of two activations that race on %s, one wins", async (_, open) => {
  const store = await open();
  await Promise.all(["s", "t"].map((id) => adopted({ id }, store)));
  // Neither may write until both have found the scope at revision 0.
  const create = store.create.bind(store);
  let arrived = 0;
  store.create = async (key, content) => {
    if (key.includes("/revisions/") && ++arrived < 2) await vi.waitUntil(() => arrived > 1, 60_000);
    return create(key, content);
  };
  const ends = await Promise.allSettled(["s", "t"].map((id) => activate(store, id, first)));
  const winners = ends.flatMap((end) => (end.status === "fulfilled" ? end.value : []));
  expect(ends.flatMap((end) => (end.status === "rejected" ? end.reason.message : []))).toEqual([
    expect.stringContaining("by someone else just now"),
  ]);
  expect(await readRevisions(store, "test")).toEqual(winners);
  store.close();
});

test.each([
  ["ignores the condition", async () => false],
  ["checks apart from its write", (store, key) => store.has(key)],
])("a store that %s is refused", async (_, exists) => {
  const { store } = await adopted();
  store.create = async (key, content) =>
    !(await exists(store, key)) && store.put(key, content).then(() => true);
  await expect(activate(store, "s", first)).rejects.toThrow("exactly one of several writers");
  expect(await readRevisions(store, "test")).toEqual([]);
});

test("rollbacks undo activations in turn, a stale revision is refused, and no plan moves", async () => {
  const { store } = await adopted();
  const following = await suiteAt(suiteOf({ arms: { now: "@current", too: "@current:test" } }));
  const active = async () => (await pinCurrent(store, following)).arms[1]?.guidance;
  await expect(active()).rejects.toThrow("no revision yet");
  await activate(store, "s", first);
  const plan = await planWithStore(store, following, {
    id: "p",
    rehearse: false,
    sandbox: "docker",
  });

  const onward = { old: arms.new, new: { request: "Newer." } };
  await adopted({ id: "t", suite: suiteOf({ arms: onward }) }, store);
  await expect(activate(store, "t", first)).rejects.toThrow("is at revision 1, not 0");
  await activate(store, "t", { expectRevision: 1 });
  await addOutcome(store, { scope: "test", revision: 2, kind: "escape", evidence: "A bug." });
  expect(await active()).toMatchObject({ request: "Newer." });

  await expect(rollBack(store, "test", 1, "Why")).rejects.toThrow("is at revision 2, not 1");
  await rollBack(store, "test", 2, "Why");
  expect(await active()).toMatchObject({ skills: [{ name: "tidy" }] });
  await rollBack(store, "test", 3, "Why");
  expect(await active()).toMatchObject({ request: "Old." });
  await expect(rollBack(store, "test", 4, "Why")).rejects.toThrow("no activation left");
  await expect(activate(store, "s", { expectRevision: 4 })).rejects.toThrow("before revision 4");
  expect(plan.arms[0]).toMatchObject({ pinned: { revision: 1 }, guidance: { skills: [{}] } });
  expect(plan.arms[0]?.current).toBeUndefined();
  expect(await refusalOf(suiteOf({ arms: { now: "current" } }))).toContain('"@current"');
});

test("a hypothesis cannot be edited, added to a sweep, or tested on sessions that precede it", async () => {
  const suite = suiteOf({ models: { dry: { host: "scripted" } } });
  const { store } = await adopted({ suite, edit: undefined });
  await stateHypothesis(store, statement);
  await expect(stateHypothesis(store, statement)).rejects.toThrow("is frozen");
  expect((await readLoopStatus(store)).next).toBe("sweepyard run PATH --hypothesis h");

  const flags = ["--hypothesis", "h", "--store", store.location];
  expect(await runCli(["run", suite, "--id", "s", "--sandbox", "process", ...flags])).toMatchObject(
    {
      exitCode: 2,
      stderr: expect.stringContaining("cannot be added afterwards"),
    },
  );
  expect((await readPlan(store, "s")).hypothesis).toBeUndefined();
  const { reuse } = JSON.parse(
    await cliOutput(["plan", suite, "--reuse", "s", "--json", ...flags]),
  );
  const needs = reuse.cells.map((cell) => `${cell.arm}: ${cell.needs}`);
  expect(new Set(needs)).toEqual(new Set(["old: nothing", "new: session"]));
});

test("an edited arm needs sessions, and an edited check only grading", async () => {
  const { store, suite } = await adopted();
  const checks = [{ name: "short", type: "words", max: 9 }];
  writeFolder({ "tidy/more.md": "More.", "cases/a/case.yaml": caseWith({ checks }) }, suite);
  const run = { id: "t", rehearse: false, sandbox: "process" } as const;
  const plan = await planWithStore(store, await suiteAt(suite), run);
  expect(await reuseOutlook(store, plan, "s")).toMatchObject({
    session: 4,
    grading: 2,
    nothing: 2,
  });
});

test("a tag with dots or a slash is exported to a folder of its own", async () => {
  const guidance = { instructions: "Text.", skills: [], plugins: [] };
  const byTag = ["..", "../../é: a"].map((tag) => ({ tag, guidance }));
  const revision = { scope: "s", number: 1, active: { arm: { name: "a", guidance, byTag } } };
  expect(await exportRevision(new FolderStore(tempFolder()), revision, tempFolder())).toEqual(
    [
      "by-tag/%2e./instructions.md",
      "by-tag/%2e.%2f..%2fé: a/instructions.md",
      "instructions.md",
      "revision.json",
    ].sort(),
  );
});
