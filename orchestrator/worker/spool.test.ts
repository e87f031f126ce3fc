import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { tempFolder } from "../../tests/support/folders.ts";
import { FolderStore } from "../store/folder-store.ts";
import { Spool } from "./spool.ts";

test("a session that another worker has sent from a shared spool counts as sent", async () => {
  const [store, folder] = [new FolderStore(tempFolder()), tempFolder()];
  const [mine, theirs] = [await Spool.open(store, folder), await Spool.open(store, folder)];
  writeFileSync(mine.evidenceFile("a"), "evidence");
  const file = await mine.keep({ id: "a", evidenceKey: "s/e", recordKey: "s/r", record: "{}" });
  await theirs.send(file);
  await mine.send(file);
  expect(await store.list("s/")).toEqual(["s/e", "s/r"]);
});
