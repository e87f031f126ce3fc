import { expect, test } from "vitest";
import { tempFolder } from "../../../tests/support/folders.ts";
import { storeMadeUpSweep } from "../../../tests/support/stored-sweep.ts";
import { caseWith, suiteWith } from "../../../tests/support/suites.ts";
import { renderReport } from "../../report/render.ts";
import { reportOnSweep } from "../../report/report.ts";
import { readSweepRows } from "../../report/sweep-rows.ts";
import { FolderStore } from "../../store/folder-store.ts";
import { writeState } from "../../sweep/state.ts";
import { choose, readComparisons, readPair, reveal } from "./comparison.ts";
import { labels } from "./labels.ts";
import { openComparison, readPairings } from "./pairing.ts";
import { addLabel, queueOf, readQueue, readReviewItem } from "./queue.ts";
import { defaultPolicy, freezePolicy, readTrust, trustOf } from "./trust.ts";

/** The arm `plain` fails its first `failures` reps, and every other session passes. */
async function judged(reps, failures, store = new FolderStore(tempFolder()), criteria = "Kind.") {
  const checks = [{ name: "tone", type: "judge", criteria, model: "claude-x" }];
  const models = { opus: { host: "claude-code", model: "claude-y" } };
  const arms = { plain: {}, polite: { request: "Be kind." } };
  const plan = await storeMadeUpSweep(store, {
    id: criteria,
    suite: suiteWith({ reps, arms, models }, { "cases/a/case.yaml": caseWith({ checks }) }),
    grade: ({ arm, rep }) => (arm.name === "plain" && rep <= failures ? "fail" : "pass"),
  });
  return { store, plan, id: plan.id, sweep: await readSweepRows(store, plan) };
}

test("the queue has each failure and as many passes, and hides the verdict until a label", async () => {
  const { store, id, sweep } = await judged(15, 12);
  const reasons = queueOf(sweep).map(({ why }) => why);
  expect(reasons.toSorted()).toEqual([...Array(12).fill("failure"), ...Array(12).fill("sample")]);
  const item = (await readQueue(store, id))[0]?.id ?? "";
  const telling = /verdict|Made up|plain|polite|opus|sample|failure/;

  await addLabel(store, id, item, { value: "skip" });
  expect(
    JSON.stringify([await readQueue(store, id), await readReviewItem(store, id, item)]),
  ).not.toMatch(telling);
  const { revealed } = await addLabel(store, id, item, { value: "defect" });
  expect(revealed?.grade.reason).toBe("Made up.");
  expect(JSON.stringify(await readQueue(store, id, { author: "another" }))).not.toMatch(telling);

  await expect(addLabel(store, id, item, { value: "expected" })).rejects.toThrow("needs a reason");
  await addLabel(store, id, item, { value: "expected", reason: "Misread." });
  expect(await labels.read(store, item)).toMatchObject([
    { value: "skip" },
    { value: "defect", blind: true },
    { value: "expected", blind: false, withdraws: 2 },
  ]);
});

test("a grader is trusted on enough labels, until it is disputed, edited or the policy changes", async () => {
  const { store, plan, id, sweep } = await judged(10, 10);
  const trust = async (of = sweep) => (await readTrust(store, of)).graders[0];
  expect(await trust()).toMatchObject({ standing: "unmeasured" });
  const queue = queueOf(sweep);
  for (const { id: item, why } of queue) {
    await addLabel(store, id, item, { value: why === "failure" ? "defect" : "exemplar" });
  }
  expect(await trust()).toMatchObject({
    standing: "trusted",
    precision: { count: 10, of: 10, low: expect.closeTo(0.7225, 4) },
    misses: { count: 0, of: 10, high: expect.closeTo(0.2775, 4) },
  });
  expect(renderReport(await reportOnSweep(store, plan), "text")).toMatch(/tone .* trusted +10\/10/);

  const given = await labels.read(store);
  const standing = (change, now?) =>
    trustOf(
      given.map((label) => ({ ...label, ...change })),
      defaultPolicy,
      now,
    ).standing;
  expect(standing({ scripted: true })).toBe("advisory");
  expect(standing({ value: "defect" })).toBe("advisory");
  expect(standing({ declared: true })).toBe("unmeasured");
  expect(standing({}, Date.now() + 91 * 86_400_000)).toBe("unmeasured");

  const failure = queue.find(({ why }) => why === "failure")?.id ?? "";
  await addLabel(store, id, failure, { value: "expected", author: "another" });
  expect(await trust()).toMatchObject({
    standing: "advisory",
    unresolved: 1,
    precision: { of: 9 },
  });
  const edited = await judged(1, 1, store, "Kinder.");
  expect(await trust(edited.sweep)).toMatchObject({ standing: "unmeasured" });
  await freezePolicy(store, { minLabels: 1 });
  expect(await trust()).toMatchObject({ standing: "unmeasured", lapsed: 20 });
});

test("a pair is revealed only after its choice, which then stands", async () => {
  const { store, id } = await judged(2, 0);
  await openComparison(store, id, ["polite", "plain"]);
  const drawn = await readPairings(store, id);
  await openComparison(store, id, ["plain", "polite"]);
  expect(await readPairings(store, id)).toEqual(drawn);
  const [first, second] = drawn[0]?.pairs ?? [];
  const pair = first?.id ?? "";

  await expect(reveal(store, id, pair)).rejects.toThrow("only once its choice is stored");
  await choose(store, id, pair, { choice: "B" });
  await choose(store, id, pair, { choice: "A" });
  expect(JSON.stringify(await readPair(store, id, pair))).not.toMatch(
    /plain|polite|opus|cost|-1-00/,
  );
  expect((await reveal(store, id, pair)).revealed?.A).toMatchObject({
    arm: first?.A.arm,
    costUsd: 0.25,
  });
  await expect(choose(store, id, pair, { choice: "B" })).rejects.toThrow("Its choice stands");
  expect((await readComparisons(store, id))[0]?.tally).toBeUndefined();

  await choose(store, id, second?.id ?? "", { choice: "tie" });
  await reveal(store, id, second?.id ?? "");
  expect((await readComparisons(store, id))[0]?.tally).toMatchObject({
    tie: 1,
    wins: expect.arrayContaining([{ arm: first?.A.arm, count: 1 }]),
  });
});

test("each arm comes up on both sides", async () => {
  const { store, id } = await judged(21, 0);
  await openComparison(store, id, ["plain", "polite"]);
  const sides = (await readPairings(store, id)).flatMap(({ pairs }) => pairs.map(({ A }) => A.arm));
  expect(sides).toHaveLength(20);
  // Fair draws all fall one way in 1 run of 524,288.
  expect(new Set(sides).size).toBe(2);
});

test("no pairs are drawn from the first few sessions of a running sweep", async () => {
  const { store, id } = await judged(2, 0);
  const at = new Date().toISOString();
  const launch = { id: "first", at, budget: {}, score: true, done: 0, earlier: {}, fleet: null };
  await writeState(store, id, { phase: "running", launch });
  await expect(openComparison(store, id, ["plain", "polite"])).rejects.toThrow("still running");
  expect(await readPairings(store, id)).toEqual([]);
});
