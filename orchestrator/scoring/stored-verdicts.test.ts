import { expect, test, vi } from "vitest";
import { tempFolder } from "../../tests/support/folders.ts";
import { FolderStore } from "../store/folder-store.ts";
import { StoredVerdicts, storedVerdicts } from "./stored-verdicts.ts";

const verdict = (reason, more) => ({
  ...{ format: 1, evidence: "e", definition: "d", version: 1, session: "s", check: "c" },
  grade: { verdict: "unknown", reason },
  ...more,
});

test("a later version wins, then a settled grade, then the earlier batch", async () => {
  const store = new FolderStore(tempFolder());
  const batches = [
    [verdict("outage", { retry: true }), "outage"],
    [verdict("budget", { retry: true }), "budget"],
    [verdict("first"), "first"],
    [verdict("second"), "first"],
    [verdict("newer", { version: 2 }), "newer"],
    [verdict("older"), "newer"],
  ];
  for (const [number, [record, winner]] of batches.entries()) {
    await store.put(`sweeps/s/verdicts/${number}.jsonl`, JSON.stringify(record));
    const fresh = await new StoredVerdicts(store, "s").refresh();
    expect(fresh.find("e", "d").grade.reason).toBe(winner);
  }
});

test("a worker fetches each batch once, and never its own", async () => {
  const store = new FolderStore(tempFolder());
  const get = vi.spyOn(store, "get");
  await (await storedVerdicts(store, "s")).write([verdict("mine")]);
  await new StoredVerdicts(store, "s").write([verdict("theirs", { evidence: "f" })]);
  await storedVerdicts(store, "s");
  expect((await storedVerdicts(store, "s")).find("f", "d").grade.reason).toBe("theirs");
  expect(get).toHaveBeenCalledTimes(1);
});

test("an outline drops a settled grade's reason, and keeps a judge's paid answers", async () => {
  const store = new FolderStore(tempFolder());
  const unsettled = { evidence: "f", retry: true, answers: [{ question: "q", answer: "a" }] };
  await new StoredVerdicts(store, "s").write([
    verdict("settled", { idle: true }),
    verdict("outage", unsettled),
  ]);
  const outline = await storedVerdicts(store, "s", "outline");
  expect(outline.find("e", "d")).toMatchObject({ grade: { reason: "" }, idle: true });
  expect(outline.find("f", "d")).toMatchObject({ answers: unsettled.answers });
  expect((await storedVerdicts(store, "s")).find("e", "d").grade.reason).toBe("settled");
});
