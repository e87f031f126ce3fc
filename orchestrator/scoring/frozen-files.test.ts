import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { writeFolder } from "../../tests/support/folders.ts";
import { suiteWith } from "../../tests/support/suites.ts";
import { loadSuite } from "../suite/load.ts";
import { readTree, readTreeFile } from "./frozen-files.ts";

test("one file of a tree reads as it does in the whole, and is fetched once", async () => {
  const long = `${"déjà/".repeat(30)}vu.txt`;
  const files = { "a.txt": "a".repeat(600_000), "src/empty": "", [long]: "deep" };
  const folder = suiteWith();
  symlinkSync("a.txt", join(writeFolder(files, join(folder, "cases/a/repo")), "link"));
  const { suite, blobs } = await loadSuite(folder);
  onTestFinished(() => blobs.close());
  const { tree } = suite.cases[0].stage.fixture;
  const whole = await readTree(blobs, tree);

  const expected = { ...files, link: "a.txt", src: undefined, absent: undefined };
  const opened = vi.spyOn(blobs, "file");
  for (const [path, text] of [...Object.entries(expected), ...Object.entries(expected)]) {
    expect((await readTreeFile(blobs, tree, path))?.toString()).toBe(text);
    expect(whole.get(path)?.toString()).toBe(text);
  }
  expect(opened).toHaveBeenCalledTimes(6);
});

test("a damaged tree is a fault, and not a missing file", async () => {
  const file = join(writeFolder({ tree: "not gzip" }), "tree");
  await expect(readTreeFile({ file: async () => file }, "damaged", "a")).rejects.toThrow();
});
