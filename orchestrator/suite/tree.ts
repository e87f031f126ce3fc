import { once } from "node:events";
import { createWriteStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { Gzip } from "fflate";
import tar, { type Pack } from "tar-stream";
import { unpackEntries } from "../store/archive.ts";
import {
  chunksOf,
  contentOf,
  type Entry,
  type Files,
  fileOf,
  followLinks,
  parentsOf,
} from "./files.ts";
import { limits } from "./limits.ts";

/** The time of every file in a tree, and of a fixture's first commit. */
export const frozenTime = new Date("2025-01-06T09:00:00Z");

const blockBytes = 64 * 1024;

async function addEntries(pack: Pack, files: Files): Promise<void> {
  const names = new Set([...files.keys()].flatMap((path) => [...parentsOf(path), path]));
  for (const name of [...names].sort()) {
    const entry: Entry = files.get(name) ?? { kind: "folder" };
    const header = { name, mtime: frozenTime, mode: 0o755 };
    if (entry.kind === "folder") {
      pack.entry({ ...header, name: `${name}/`, type: "directory" });
    } else if (entry.kind === "link") {
      pack.entry({ ...header, type: "symlink", linkname: entry.target });
    } else {
      const sink = pack.entry({
        ...header,
        size: entry.size,
        mode: entry.executable ? 0o755 : 0o644,
      });
      // A fault reaches the caller through the pack.
      sink.on("error", () => {});
      for await (const chunk of chunksOf(entry)) {
        if (!sink.write(chunk)) await once(sink, "drain");
      }
      await once(sink.end(undefined), "close");
    }
  }
  pack.finalize();
}

/**
 * Node's zlib gives other bytes on other releases and processors, which would change every hash.
 * This one does not, so long as it is fed in blocks of one size.
 */
async function* gzip(chunks: AsyncIterable<Buffer>): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  // A small hash table stays in the processor's cache, and is three times as quick on a git pack.
  const compressor = new Gzip({ mtime: 0, level: 3, mem: 4 }, (piece) => output.push(piece));
  const block = Buffer.alloc(blockBytes);
  let filled = 0;
  for await (const chunk of chunks) {
    for (let offset = 0; offset < chunk.length; ) {
      const copied = chunk.copy(block, filled, offset);
      offset += copied;
      filled = (filled + copied) % blockBytes;
      if (filled === 0) compressor.push(block);
    }
    yield* output.splice(0);
  }
  compressor.push(block.subarray(0, filled), true);
  yield* output;
}

/** Writes a gzipped tar whose bytes depend only on names, contents, links and executable bits. */
export async function packTree(files: Files, destination: string): Promise<void> {
  const pack = tar.pack();
  addEntries(pack, files).catch((fault) => pack.destroy(fault));
  await pipeline(gzip(pack as AsyncIterable<Buffer>), createWriteStream(destination));
}

/** Holds the whole tree in memory. */
export async function unpackTree(file: string): Promise<Files> {
  const files: Files = new Map();
  const entries = await unpackEntries(await readFile(file), limits.treeBytes);
  for (const [name, { content, mode, isLink }] of entries) {
    if (isLink) files.set(name, { kind: "link", target: content.toString() });
    else files.set(name, fileOf(content, (mode & 0o100) !== 0));
  }
  return files;
}

/** Each file's content. A link to a file reads as that file. */
export async function readTree(file: string): Promise<Map<string, Buffer>> {
  const files = await unpackTree(file);
  const contents = new Map<string, Buffer>();
  for (const path of files.keys()) {
    const entry = files.get(followLinks(files, path) ?? "");
    if (entry?.kind === "file") contents.set(path, contentOf(entry));
  }
  return contents;
}
