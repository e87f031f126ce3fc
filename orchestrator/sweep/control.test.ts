import { expect, test } from "vitest";
import { tempFolder } from "../../tests/support/folders.ts";
import { stepSuite } from "../../tests/support/sweeps.ts";
import { openLog } from "../log.ts";
import { makePlan } from "../plan/make-plan.ts";
import { cellAt } from "../plan/plan.ts";
import { sessionFor } from "../plan/session-for.ts";
import { loadSuite } from "../suite/load.ts";
import { Roster } from "../worker/roster.ts";
import { newAttemptId, receiptKey, startedKey } from "./attempts.ts";
import { createSweep, launch, refuseSecondRun, stop } from "./control.ts";
import { laneOf, readPostings } from "./postings.ts";
import { listSweepIds, readPlan } from "./read.ts";
import { findReusable } from "./reuse.ts";
import { readState, writeState } from "./state.ts";
import { tend } from "./tend.ts";
import { withYard } from "./yard.ts";

const paid = {
  models: { m: { host: "pi", model: "m", provider: "anthropic" } },
  budget: { calls: 100 },
};
const { suite, blobs } = await loadSuite(stepSuite(1, "true", paid), {});
blobs.close();

const planOf = (id, changes = {}) =>
  makePlan({ ...suite, ...changes }, { id, rehearse: false, sandbox: "docker" });
const plan = planOf("s");
const phaseOnBoard = async ({ board }) => (await readPostings(board)).get("s")?.phase;

/** A launched sweep of two paid cells, with no worker. */
function launched(use) {
  return withYard({ store: tempFolder(), env: {}, log: openLog("silent") }, async (yard) => {
    await createSweep(yard, plan);
    await use(yard, await launch(yard, plan, { budget: plan.budget, score: false }));
  });
}

async function storeAttempt({ store }, cell, attempt, status) {
  const { case: task, arm, model, rep } = cellAt(plan, cell);
  const receipt = {
    ...{ format: 1, sweep: "s", id: newAttemptId(cell, attempt), cell, attempt, status },
    ...{ case: task.id, arm: arm.name, model: model.name, rep, host: "pi", modelId: "m" },
    ...{ worker: "w", startedAt: plan.createdAt, durationMs: 1, agentMs: 1 },
    ...{ answeredBy: [], guidanceArrived: null, calls: 1, costUsd: 1, evidence: null },
    ...{ sandbox: "docker", network: [] },
    usage: { input: 1, cacheRead: 0, cacheWrite: 0, output: 1 },
    versions: { product: "1", protocol: 1, runner: "r", image: null, host: null },
    inputs: sessionFor(plan, cellAt(plan, cell)).inputs,
  };
  await store.put(receiptKey(plan, receipt), JSON.stringify(receipt));
  return receiptKey(plan, receipt);
}

test("a pause that reached only the store reaches the board when it is repeated", () =>
  launched(async (yard, state) => {
    await writeState(yard.store, "s", { ...state, phase: "paused" });
    await stop(yard, plan, "paused");
    expect(await phaseOnBoard(yard)).toBe("paused");
  }));

test("a worker obeys the store, when it joins and afterwards", () =>
  launched(async (yard, state) => {
    const roster = new Roster(yard, { kind: "docker", runner: "r", versions: {}, image: null });
    await writeState(yard.store, "s", { ...state, phase: "paused" });
    await roster.refresh();
    expect(roster.sweeps.get("s").posting.phase).toBe("paused");
    await writeState(yard.store, "s", { ...state, phase: "cancelled" });
    await roster.obeyStore();
    expect(await phaseOnBoard(yard)).toBe("cancelled");
  }));

test("a sweep that is paused elsewhere is not resumed while its sessions are under way", () =>
  launched(async (yard, state) => {
    await yard.board.notes.delete("sweeps", "s");
    const elsewhere = { ...state.launch, fleet: "other" };
    await writeState(yard.store, "s", { phase: "paused", launch: elsewhere });
    await refuseSecondRun(yard, plan);
    await yard.store.put(startedKey(plan, 0, newAttemptId(0, 1)), "{}");
    await expect(refuseSecondRun(yard, plan)).rejects.toThrow("may still be running");
  }));

test("a damaged record halts the sweep, and is named", () =>
  launched(async (yard, state) => {
    await laneOf(yard.board, "s", "anthropic").clear();
    await storeAttempt(yard, 0, 1, "completed");
    const key = await storeAttempt(yard, 1, 1, "completed");
    await yard.store.put(key, "{");
    await tend(yard, plan, state.launch.id);
    expect(await readState(yard.store, "s")).toMatchObject({
      phase: "halted",
      reason: expect.stringContaining(key),
    });
    expect(await phaseOnBoard(yard)).toBeUndefined();
  }));

test("a session is reused only where it was served alike, and by the new sweep's rule", () =>
  launched(async (yard) => {
    await storeAttempt(yard, 0, 1, "curtailed");
    await storeAttempt(yard, 0, 2, "completed");
    const reused = async (changes) =>
      (await findReusable(yard.store, planOf("t", changes), "s")).receipts.map((one) => one.status);
    expect(await reused({})).toEqual(["curtailed"]);
    expect(await reused({ onCurtailed: "replace" })).toEqual(["completed"]);
    expect(await reused({ budget: { calls: 100, session: { calls: 9 } } })).toEqual([]);
    expect(await reused({ providers: { anthropic: { webTools: true } } })).toEqual([]);
    expect(await reused({ providers: { anthropic: { baseUrl: "http://127.0.0.1:1" } } })).toEqual(
      [],
    );
  }));

test("a copied or renamed sweep is not taken for one in which nothing has run", () =>
  launched(async ({ store }) => {
    for (const id of ["renamed", "s copy"]) {
      await store.put(`sweeps/${id}/plan.json`, JSON.stringify(plan));
    }
    await expect(readPlan(store, "renamed")).rejects.toThrow("is the plan of s");
    expect(await listSweepIds(store)).toEqual(["renamed", "s"]);
  }));
