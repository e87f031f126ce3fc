import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  type Stats,
} from "node:fs";
import { createRequire } from "node:module";

/** Files, links and folders, by their path from the root. */
export type Snapshot = Map<string, Stats>;

/** Visits all below `root`, following no link. A folder is entered when `visit` accepts it. */
export function walk(
  root: string,
  visit: (path: string, stats: Stats) => boolean,
  onUnreadable?: () => void,
): void {
  const attempt = <Value>(read: () => Value): Value | undefined => {
    try {
      return read();
    } catch {
      // It has just gone, its path is too long, or its name is not UTF-8.
      onUnreadable?.();
      return undefined;
    }
  };
  if (!lstatSync(root, { throwIfNoEntry: false })?.isDirectory()) return;
  const folders = [""];
  for (const folder of folders) {
    for (const name of attempt(() => readdirSync(`${root}/${folder}`)) ?? []) {
      const path = folder + name;
      const stats = attempt(() => lstatSync(`${root}/${path}`));
      if (stats && visit(path, stats) && stats.isDirectory()) folders.push(`${path}/`);
    }
  }
}

export function snapshot(
  root: string,
  options: { skip?(path: string, stats: Stats): boolean; onUnreadable?(): void } = {},
): Snapshot {
  const found: Snapshot = new Map();
  const visit = (path: string, stats: Stats) => {
    const isStorable = stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();
    if (!isStorable || options.skip?.(path, stats)) return false;
    found.set(path, stats);
    return true;
  };
  walk(root, visit, options.onUnreadable);
  return found;
}

/** The change time is the one that a process cannot set back. */
export function isSame(before: Stats | undefined, after: Stats): boolean {
  if (after.isDirectory()) return before?.isDirectory() ?? false;
  return (
    before?.ctimeMs === after.ctimeMs &&
    before.mtimeMs === after.mtimeMs &&
    before.size === after.size &&
    before.ino === after.ino &&
    before.mode === after.mode
  );
}

const chunkBytes = 1024 * 1024;

/** Undefined for what is not a plain file: the agent may have left a link or a pipe there. */
function openPlain(file: string): { descriptor: number; size: number } | undefined {
  try {
    const descriptor = openSync(
      file,
      constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK,
    );
    const stats = fstatSync(descriptor);
    if (stats.isFile()) return { descriptor, size: stats.size };
    closeSync(descriptor);
  } catch {}
  return undefined;
}

export function* chunksAt(descriptor: number, start: number, size: number): Generator<Buffer> {
  for (let done = 0; done < size; ) {
    const chunk = Buffer.allocUnsafe(Math.min(chunkBytes, size - done));
    const bytes = readSync(descriptor, chunk, 0, chunk.length, start + done);
    if (bytes === 0) return;
    done += bytes;
    yield chunk.subarray(0, bytes);
  }
}

/** A plain file's content, or a link's target. */
export function* chunksOf(file: string): Generator<Buffer> {
  const opened = openPlain(file);
  if (!opened) {
    try {
      yield readlinkSync(file, "buffer");
    } catch {}
    return;
  }
  try {
    yield* chunksAt(opened.descriptor, 0, opened.size);
  } finally {
    closeSync(opened.descriptor);
  }
}

export function readStart(file: string, limit: number): Buffer | undefined {
  const opened = openPlain(file);
  if (!opened) return undefined;
  const content = Buffer.concat([...chunksAt(opened.descriptor, 0, Math.min(opened.size, limit))]);
  closeSync(opened.descriptor);
  return content;
}

/** Loaded on first use, since a session that changes nothing needs no hash. */
const crypto = (): typeof import("node:crypto") => createRequire("/")("node:crypto");

export function sha256(chunks: Iterable<Buffer>): string {
  const hash = crypto().createHash("sha256");
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}

/** Equal for equal content. Cheap for a small file. */
export function fingerprint(file: string): string {
  const start = readStart(file, 4096);
  return start && start.length < 4096 ? `=${start.toString("latin1")}` : sha256(chunksOf(file));
}
