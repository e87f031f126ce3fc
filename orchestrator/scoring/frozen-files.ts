import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { LRUCache } from "lru-cache";
import { extract } from "tar-stream";
import { sumOf } from "../stats/lists.ts";
import { unpack } from "../store/archive.ts";
import type { Blobs } from "../store/blobs.ts";

type Files = Map<string, Buffer>;

const mostBytes = 256 * 1024 * 1024;

// A hash names its content, so one cache serves every sweep.
const cache = new LRUCache<string, Files, () => Promise<Files>>({
  maxSize: mostBytes,
  // What is larger is kept alone, since it would otherwise be unpacked again for every session.
  sizeCalculation: (files) =>
    Math.min(mostBytes, 1024 + sumOf([...files.values()], (file) => file.length)),
  ignoreFetchAbort: true,
  fetchMethod: (_key, _stale, { context }) => context(),
});

export function readTree(blobs: Blobs, hash: string): Promise<Files> {
  const context = async () => unpack(await readFile(await blobs.file(hash)));
  return cache.forceFetch(hash, { context });
}

/** A repository may be gigabytes, and checks name few of its files, so only those are held. */
export async function readTreeFile(
  blobs: Blobs,
  hash: string,
  path: string,
): Promise<Buffer | undefined> {
  const context = async () => pick(await blobs.file(hash), path);
  return (await cache.forceFetch(`${hash}/${path}`, { context })).get(path);
}

/** As in `unpack`, a link's content is its target. */
async function pick(archive: string, path: string): Promise<Files> {
  const entries = extract();
  // A fault reaches the loop through `entries`.
  pipeline(createReadStream(archive), createGunzip({ chunkSize: 256 * 1024 }), entries, () => {});
  for await (const entry of entries) {
    const { name, type, linkname } = entry.header;
    if (name === path && type !== "directory") {
      return new Map([[path, linkname ? Buffer.from(linkname) : await buffer(entry)]]);
    }
    entry.resume();
  }
  return new Map();
}
