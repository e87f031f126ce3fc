import { openSync, type Stats, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { EventBody } from "../protocol/events.ts";
import type { Change } from "../protocol/outcome.ts";
import { type IsIgnored, readIgnoreRules } from "./ignore-rules.ts";
import { chunksAt, chunksOf, isSame, type Snapshot, sha256, snapshot } from "./snapshot.ts";

type FileChange = Extract<EventBody, { type: "file-change" }>;

export interface Original {
  stats: Stats;
  content(): Iterable<Buffer>;
}

interface Seen {
  stats: Stats;
  /** Absent while the file is as the agent first saw it. */
  hash?: string;
  /** It was seen within a clock tick of its last write, so its times may hide the next one. */
  racy: boolean;
}

/** File times advance by the kernel's tick, which is at most 10 ms. */
const tickMs = 10;

/** A larger file is known by its size and time, or a growing log would be read at every scan. */
const maxHashedBytes = 32 * 1024 * 1024;

const inGit = (path: string) => /(^|\/)\.git(\/|$)/.test(path);
const kindOf = (stats: Stats) => stats.mode & 0o170100;

/** Sees every change to the workspace, however it was made, by comparing scans. */
export class ChangeTracker {
  /** The files as the agent first saw them, kept where it cannot reach. */
  readonly originals = new Map<string, Original>();
  private readonly seen = new Map<string, Seen>();

  static async start(root: string, privateDir: string): Promise<ChangeTracker> {
    const first = snapshot(root, { skip: inGit });
    const tracker = new ChangeTracker(root, readIgnoreRules(root, first));
    const archive = openSync(join(privateDir, "originals"), "w+");
    let end = 0;
    let newest = 0;
    for (const [path, stats] of first) {
      if (stats.isDirectory()) continue;
      const start = end;
      for (const chunk of chunksOf(`${root}/${path}`)) {
        writeFileSync(archive, chunk);
        end += chunk.length;
      }
      stats.size = end - start;
      tracker.originals.set(path, { stats, content: () => chunksAt(archive, start, stats.size) });
      if (!tracker.isIgnored(path, false)) tracker.seen.set(path, { stats, racy: false });
      newest = Math.max(newest, stats.ctimeMs);
    }
    // After one tick, any write gives a file a new change time. The wait costs no processor time.
    const waitMs = Math.min(newest + tickMs - Date.now(), tickMs);
    if (waitMs > 0) await new Promise((resolve) => setTimeout(resolve, waitMs));
    return tracker;
  }

  private constructor(
    readonly root: string,
    private readonly isIgnored: IsIgnored,
  ) {}

  /** The files that a scan looks at. */
  get size(): number {
    return this.seen.size;
  }

  /** What changed since the last scan, oldest first. Ignored files are left out. */
  scan(): FileChange[] {
    const now = Date.now();
    const current = snapshot(this.root, {
      skip: (path, stats) =>
        !this.seen.has(path) && (inGit(path) || this.isIgnored(path, stats.isDirectory())),
    });
    const found: [number, FileChange][] = [];
    for (const path of this.seen.keys()) {
      if (current.get(path)?.isDirectory() === false) continue;
      this.seen.delete(path);
      found.push([0, { type: "file-change", path, change: "deleted" }]);
    }
    for (const [path, stats] of current) {
      const last = this.seen.get(path);
      if (stats.isDirectory() || (isSame(last?.stats, stats) && !last?.racy)) continue;
      const hash = sha256(
        stats.size > maxHashedBytes
          ? [Buffer.from(`${stats.size} ${stats.ctimeMs}`)]
          : chunksOf(`${this.root}/${path}`),
      );
      this.seen.set(path, { stats, hash, racy: now - stats.ctimeMs < tickMs });
      const lastHash = last && (last.hash ?? sha256(this.originals.get(path)?.content() ?? []));
      if (last && hash === lastHash && kindOf(last.stats) === kindOf(stats)) continue;
      const change = last ? "modified" : "added";
      found.push([stats.ctimeMs, { type: "file-change", path, change, hash }]);
    }
    return found.sort(([a], [b]) => a - b).map(([, event]) => event);
  }

  /** From the workspace as the agent first saw it to `final`. */
  changes(final: Snapshot): Change[] {
    const paths = new Set([...this.originals.keys(), ...final.keys()]);
    return [...paths].sort().flatMap((path) => {
      const stats = final.get(path);
      const change = inGit(path)
        ? undefined
        : this.changeOf(path, stats?.isDirectory() ? undefined : stats);
      if (!change) return [];
      return this.isIgnored(path, false) ? { path, change, ignored: true } : { path, change };
    });
  }

  private changeOf(path: string, stats: Stats | undefined): Change["change"] | undefined {
    const original = this.originals.get(path);
    if (!original) return stats && "added";
    if (!stats) return "deleted";
    if (isSame(original.stats, stats)) return undefined;
    const isEqual =
      original.stats.size === stats.size &&
      kindOf(original.stats) === kindOf(stats) &&
      sha256(original.content()) === sha256(chunksOf(`${this.root}/${path}`));
    return isEqual ? undefined : "modified";
  }
}
