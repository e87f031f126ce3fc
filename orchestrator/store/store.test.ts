import { join } from "node:path";
import { text } from "node:stream/consumers";
import pMap from "p-map";
import { afterAll, describe, expect, test } from "vitest";
import { tempFolder, writeFolder } from "../../tests/support/folders.ts";
import { s3Env } from "../../tests/support/services.ts";
import { StoredBlobs } from "./blobs.ts";
import { sha256 } from "./hash.ts";
import { openStore } from "./store.ts";

describe.each([
  ["a folder", () => tempFolder()],
  ["S3", () => s3Env().SWEEPYARD_STORE],
])("the store in %s", async (_, locate) => {
  const store = await openStore(locate());
  afterAll(() => store.close());

  test("gives back what was put, and nothing for a key that is absent", async () => {
    await store.put("a/é ü+%.json", "text");
    await store.put("a/file", { file: `${writeFolder({ f: "from a file" })}/f` });
    expect(String(await store.get("a/é ü+%.json"))).toBe("text");
    expect(await text(await store.stream("a/file"))).toBe("from a file");
    expect([await store.has("a/file"), await store.has("a/none")]).toEqual([true, false]);
    expect([await store.get("a/none"), await store.stream("a/none")]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("streams a file that is too large to buffer", async () => {
    const content = Buffer.alloc(9 * 1024 * 1024, "x");
    await store.put("large", { file: `${writeFolder({ f: content })}/f` });
    expect(sha256(await store.get("large"))).toBe(sha256(content));
  });

  test("lists past a page, and keeps to its prefix", async () => {
    const keys = Array.from({ length: 1005 }, (_, n) => `many/${n % 3}/${n}`).sort();
    await pMap([...keys, "many-more/1"], (key) => store.put(key, key), { concurrency: 16 });
    expect(await store.list("many/")).toEqual(keys);
    expect(await store.folders("many/")).toEqual(["0", "1", "2"]);
    expect(await store.list("nothing/")).toEqual([]);
  });

  test("lets exactly one of many racing writers create a key", async () => {
    const won = await Promise.all(
      Array.from({ length: 8 }, (_, n) => store.create("race", `${n}`)),
    );
    expect(won.filter(Boolean)).toHaveLength(1);
    expect(String(await store.get("race"))).toBe(String(won.indexOf(true)));
  });

  test("refuses a blob that does not match its hash", async () => {
    await store.put(`blobs/${sha256("right")}`, "wrong");
    const blobs = new StoredBlobs(store);
    await expect(blobs.file(sha256("right"))).rejects.toThrow("does not match its hash");
    blobs.close();
  });
});

test("a missing bucket is an error, and not an empty store", async () => {
  s3Env();
  const store = await openStore("s3://no-such-bucket/prefix");
  await expect(store.get("plan.json")).rejects.toThrow(/s3:\/\/no-such-bucket.*bucket/);
  store.close();
});

test.each(["s3:/bucket", "s3:bucket", "gs://bucket"])(
  "%s is not taken for a folder",
  async (location) => {
    await expect(openStore(location)).rejects.toThrow("s3://bucket/prefix");
  },
);

test.each(["file", "file/below"])(
  "%s is refused as bad input, where that is a file",
  async (path) => {
    const location = join(writeFolder({ file: "text" }), path);
    await expect(openStore(location)).rejects.toMatchObject({ exitCode: 2 });
  },
);
