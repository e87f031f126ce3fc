import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { pack } from "tar-stream";
import { expect, test } from "vitest";
import { sketchEvidence } from "../../tests/support/evidence.ts";
import { tempFolder } from "../../tests/support/folders.ts";
import { FolderStore } from "../store/folder-store.ts";
import { sha256 } from "../store/hash.ts";
import { parseEvidence, readEvidence, UnreadableEvidence } from "./read-evidence.ts";

function tarOf(files) {
  const tar = pack();
  tar.entry({ name: "workspace/link", type: "symlink", linkname: "/outside" });
  const outcome = JSON.stringify(sketchEvidence().outcome);
  for (const [name, text] of Object.entries({ "outcome.json": outcome, ...files })) {
    tar.entry({ name }, text);
  }
  tar.finalize();
  return buffer(tar);
}

test("no name leaves the folder, and no link is followed", async () => {
  const tar = await tarOf({ "../a": "", "/b": "", "workspace/../../c": "" });
  const { members } = await parseEvidence(gzipSync(tar));
  expect([...members.keys()]).toEqual(["workspace/link", "outcome.json"]);
  expect(members.get("workspace/link").toString()).toBe("/outside");
});

test("an event that cannot be read marks the log as cut", async () => {
  const event = { seq: 0, at: 0, turn: 1, type: "turn-end", reply: "Done." };
  const tar = await tarOf({ "events.jsonl": `${JSON.stringify(event)}\n{"seq":` });
  const evidence = await parseEvidence(gzipSync(tar));
  expect(evidence).toMatchObject({ events: [event], reply: "Done." });
  expect(evidence.outcome.cut).toEqual(["events.jsonl"]);
});

test("a broken archive is unreadable", async () => {
  const tar = await tarOf({ "diff.patch": "x".repeat(5000) });
  for (const archive of [tar, gzipSync(tar.subarray(0, 3000)), gzipSync("x".repeat(2000))]) {
    await expect(parseEvidence(archive)).rejects.toThrow(UnreadableEvidence);
  }
});

test("evidence that differs from its receipt is refused", async () => {
  const store = new FolderStore(tempFolder());
  await store.put("e", gzipSync(await tarOf({})));
  const receipt = { evidence: { key: "e", bytes: 1, sha256: sha256("other") } };
  await expect(readEvidence(store, receipt)).rejects.toThrow(/does not match the hash/);
});
