import { expect, test, vi } from "vitest";
import { tempFolder } from "../../tests/support/folders.ts";
import { storeMadeUpSweep } from "../../tests/support/stored-sweep.ts";
import { suiteWith } from "../../tests/support/suites.ts";
import { FolderStore } from "../store/folder-store.ts";
import { listAttempts } from "./attempts.ts";
import { readReceipts } from "./read.ts";
import { indexReceipts } from "./receipt-index.ts";

test("a whole index is made from earlier parts and the receipts that they lack", async () => {
  const source = new FolderStore(tempFolder());
  // Longer than a stream's chunk, and with what some line readers take for a line's end.
  const reason = "é\u2028".repeat(20_000);
  const plan = await storeMadeUpSweep(source, {
    id: "s",
    suite: suiteWith({ reps: 4 }),
    attempts: () => [{ reason }],
    grade: () => "pass",
  });
  const store = new FolderStore(tempFolder());
  const attempts = await listAttempts(source, plan);
  for (const { key } of attempts) await store.put(key, await source.get(key));
  await indexReceipts(store, plan, attempts.slice(2));

  const get = vi.spyOn(store, "get");
  await indexReceipts(store, plan, attempts);
  await indexReceipts(store, plan, attempts);
  expect(get.mock.calls.flat()).toEqual(attempts.slice(0, 2).map(({ key }) => key));
  expect(await store.list("sweeps/s/index/")).toHaveLength(2);

  const receipts = await readReceipts(store, plan);
  expect(receipts).toMatchObject(attempts.map(({ id }) => ({ id, reason })));
  expect(get).toHaveBeenCalledTimes(3);
});
