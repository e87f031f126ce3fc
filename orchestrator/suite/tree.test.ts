import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { writeFolder } from "../../tests/support/folders.ts";
import { fileOf, listFolder, overlay } from "./files.ts";
import { FrozenBlobs } from "./frozen-blobs.ts";
import { guidanceFromFiles, mergeGuidance } from "./guidance.ts";
import { readTree, unpackTree } from "./tree.ts";
import { whereIs } from "./where.ts";

const where = whereIs("test");
const blobs = new FrozenBlobs();
afterAll(() => blobs.close());

test("a tree reads back as it was packed, and its order does not change its hash", async () => {
  const name = fc.string({ unit: "grapheme", minLength: 1 }).filter((text) => !/[/\0]/.test(text));
  const file = fc.tuple(fc.uint8Array(), fc.boolean());
  const entry = fc.tuple(name, file).map(([path, [bytes, executable]]) => {
    return [`a/${path}x`, fileOf(Buffer.from(bytes), executable)];
  });
  const property = fc.asyncProperty(
    fc.uniqueArray(entry, { selector: ([path]) => path }),
    async (entries) => {
      const hash = await blobs.addTree(new Map(entries), where);
      expect(await unpackTree(await blobs.file(hash))).toEqual(new Map(entries));
      expect(await blobs.addTree(new Map(entries.toReversed()), where)).toBe(hash);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a large file gives one hash, from disk or from memory", async () => {
  const content = Buffer.from(Array.from({ length: 200_000 }, (_, index) => index * 7).join());
  const hash = await blobs.addTree(listFolder(writeFolder({ a: content }), where), where);
  expect(await blobs.addTree(new Map([["a", fileOf(content)]]), where)).toBe(hash);
  expect((await readTree(await blobs.file(hash))).get("a").equals(content)).toBe(true);
});

test("a file that changes or goes while it is packed is an error", async () => {
  const folder = writeFolder({ a: "one" });
  const files = listFolder(folder, where);
  writeFolder({ a: "longer" }, folder);
  await expect(blobs.addTree(files, where)).rejects.toThrow("changed while it was being read");
  rmSync(join(folder, "a"));
  await expect(blobs.addTree(files, where)).rejects.toThrow("no such file");
});

test("a file and a folder take each other's place in an overlay", () => {
  const tree = (...paths) => new Map(paths.map((path) => [path, fileOf("")]));
  expect([...overlay(tree("a/b", "c", "d"), tree("a", "c/e")).keys()]).toEqual(["d", "a", "c/e"]);
});

const outputOf = (files) =>
  new Map(
    Object.entries(files).map(([path, text]) => [
      path,
      { content: Buffer.from(text), mode: 0o644 },
    ]),
  );

test("a preparation's output is laid over its arm's guidance", async () => {
  const home = await blobs.addTree(new Map([["own", fileOf("own")]]), where);
  const guidance = { instructions: "Own.", skills: [], plugins: [], home };
  const output = outputOf({
    "instructions.md": "Learned.",
    "skills/tidy/SKILL.md": "---\ndescription: >\n  Two\n  lines\n---\n",
    "home/new": "new",
  });
  const merged = mergeGuidance(
    guidance,
    await guidanceFromFiles(output, blobs, { guidance, blobs }),
  );
  expect(merged.instructions).toBe("Own.\n\nLearned.\n");
  expect(merged.skills).toMatchObject([{ name: "tidy", description: "Two lines" }]);
  expect([...(await readTree(await blobs.file(merged.home))).keys()]).toEqual(["new", "own"]);
});

test.each([
  [{ "notes.md": "a" }, "holds no instructions.md"],
  [{ "home/../../a": "a" }, "inside the tree"],
  [{ "skills/a/notes.md": "a" }, "needs a SKILL.md"],
  [{ "skills/a/SKILL.md": "---\nname: ../a\ndescription: b\n---\n" }, "cannot be its name"],
])("a preparation's output %j is refused", async (files, message) => {
  const arm = { guidance: { skills: [], plugins: [] }, blobs };
  await expect(guidanceFromFiles(outputOf(files), blobs, arm)).rejects.toThrow(message);
});
