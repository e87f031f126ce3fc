import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { type Extract, extract, pack } from "tar-stream";
import { evidenceLimits, evidenceMembers } from "../../runner-image/protocol/members.ts";
import { parentsOf } from "../suite/files.ts";

const groups = ["diff", "workspace", "before", "transcript"] as const;
type Group = (typeof groups)[number];

type Entry = Extract extends AsyncIterable<infer Member> ? Member : never;

const maxEntries = 200_000;
const batchBytes = 64 * 1024;
const padding = Buffer.alloc(64 * 1024);
const mtime = new Date(0);

/** Streams an attempt's evidence to a file. The tar from the sandbox is rewritten, never copied. */
export class EvidenceWriter {
  private readonly cut = new Set<string>();
  private readonly tar = pack();
  private readonly hash = createHash("sha256");
  private readonly written: Promise<void>;
  private readonly names = new Set<string>();
  private readonly links = new Set<string>();
  private readonly used: Record<Group, number> = {
    diff: 0,
    workspace: 0,
    before: 0,
    transcript: 0,
  };
  private state: Promise<void> | undefined;
  private bytes = 0;

  constructor(file: string) {
    const gzip = createGzip({ level: 3 }).on("data", (chunk: Buffer) => {
      this.hash.update(chunk);
      this.bytes += chunk.length;
    });
    this.written = pipeline(
      batched(this.tar as AsyncIterable<Buffer>),
      gzip,
      createWriteStream(file),
    );
    // `finish` reports it.
    this.written.catch(() => {});
  }

  /** Takes the supervisor's tar, once. When that breaks off, what came before is kept. */
  addState(source: Readable): Promise<void> {
    this.state ??= this.copy(source).catch(() => void this.cut.add(evidenceMembers.workspace));
    return this.state;
  }

  async cutMembers(): Promise<Set<string>> {
    await this.state;
    return this.cut;
  }

  async finish(
    members: Record<string, string | Buffer>,
  ): Promise<{ sha256: string; bytes: number }> {
    await this.state;
    if (!this.names.has(evidenceMembers.diff))
      this.tar.entry({ name: evidenceMembers.diff, mtime }, "");
    for (const [name, content] of Object.entries(members)) this.tar.entry({ name, mtime }, content);
    this.tar.finalize();
    await this.written;
    return { sha256: this.hash.digest("hex"), bytes: this.bytes };
  }

  close(): void {
    this.tar.destroy();
  }

  private async copy(source: Readable): Promise<void> {
    const entries = extract();
    pipeline(source, entries).catch(() => {});
    for await (const entry of entries) {
      const { name, type, size = 0, mode = 0o644, linkname } = entry.header;
      const header = { name, mode: mode & 0o777, mtime };
      if (!this.admits(entry.header)) {
        entry.resume();
      } else if (type === "file") {
        await pipeline(
          exactly(entry, size, () => this.cut.add(evidenceMembers.workspace)),
          this.tar.entry({ ...header, size }),
        );
      } else {
        this.tar.entry({ ...header, type, linkname });
        entry.resume();
      }
    }
  }

  private admits({ name, type, size = 0, linkname }: Entry["header"]): boolean {
    const group = groups.find((candidate) =>
      candidate === "diff"
        ? name === evidenceMembers.diff
        : name.startsWith(evidenceMembers[candidate]),
    );
    if (!group) return false;
    const isSound =
      (type === "file" ||
        (group !== "diff" && (type === "directory" || (type === "symlink" && !!linkname)))) &&
      !/(^|\/)\.{1,2}(\/|$)|\/\/|\0/.test(name) &&
      name.length + (linkname?.length ?? 0) < 8192 &&
      !this.names.has(name) &&
      !this.liesUnderLink(name);
    if (
      !isSound ||
      this.names.size >= maxEntries ||
      !(this.used[group] + size <= evidenceLimits[group])
    ) {
      this.cut.add(evidenceMembers[group]);
      return false;
    }
    this.used[group] += size;
    this.names.add(name);
    if (type === "symlink") this.links.add(name.replace(/\/$/, ""));
    return true;
  }

  /** Someone who unpacks the archive by hand would write such a member wherever the link leads. */
  private liesUnderLink(name: string): boolean {
    return this.links.size > 0 && parentsOf(name).some((parent) => this.links.has(parent));
  }
}

/** Each write to zlib is a trip to another thread, and a tar has three small ones for each file. */
async function* batched(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let batch: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of source) {
    batch.push(chunk);
    bytes += chunk.length;
    if (bytes < batchBytes) continue;
    yield Buffer.concat(batch);
    batch = [];
    bytes = 0;
  }
  yield Buffer.concat(batch);
}

/** A header has promised `size` bytes, so an entry that breaks off is filled with zeros. */
async function* exactly(entry: Entry, size: number, onShort: () => void): AsyncGenerator<Buffer> {
  let missing = size;
  try {
    for await (const chunk of entry as AsyncIterable<Buffer>) {
      missing -= chunk.length;
      yield chunk;
    }
  } catch {
    onShort();
  }
  for (; missing > 0; missing -= padding.length) yield padding.subarray(0, missing);
}
