import { existsSync, readFileSync, statfsSync } from "node:fs";
import { walk } from "../workspace/snapshot.ts";

const oomCounters = ["/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control"];

/** Whether the kernel has killed a process of this container for want of memory. */
export function ranOutOfMemory(): boolean {
  const counter = oomCounters.find(existsSync);
  return counter !== undefined && /^oom_kill [1-9]/m.test(readFileSync(counter, "utf8"));
}

/** Another session may free as much as this one fills, so free space alone is not enough. */
const recountMs = 10_000;

/** Most engines cannot give a container a quota, so the supervisor counts. */
export class DiskGauge {
  private readonly start: number;
  private used = 0;
  private free: number;
  private countedAt = Date.now();

  /** The limit is on what is added to `folders` from now on. */
  constructor(
    private readonly folders: string[],
    private readonly limitBytes: number,
  ) {
    this.start = this.count();
    this.free = this.freeBytes();
  }

  isOver(): boolean {
    const free = this.freeBytes();
    const mayBeOver = this.used + (this.free - free) > this.limitBytes;
    if (mayBeOver || Date.now() - this.countedAt > recountMs) {
      this.used = this.count() - this.start;
      this.free = free;
      this.countedAt = Date.now();
    }
    return this.used > this.limitBytes;
  }

  private count(): number {
    let bytes = 0;
    for (const folder of this.folders) {
      walk(folder, (_path, stats) => {
        // An empty file counts as a block, so the limit bounds the number of files too.
        bytes += Math.max(stats.blocks * 512, 4096);
        return true;
      });
    }
    return bytes;
  }

  private freeBytes(): number {
    const { bfree, bsize } = statfsSync("/tmp");
    return bfree * bsize;
  }
}
