import type { Task } from "../queue/task.ts";
import type { LaneName } from "../sweep/postings.ts";
import type { Interruption } from "./status.ts";

/** A task that is under way. */
export interface Slot {
  sweep: string;
  lane: LaneName;
  task: Task;
  waitingOn?: "budget" | "provider";
  interrupt(why: Interruption): void;
}

/** Who may have the next slot. */
export class Slots {
  readonly taken = new Set<Slot>();

  constructor(readonly size: number) {}

  /**
   * A session that a paused provider holds lends its slot out, so that other providers go on. Its
   * container still takes memory, hence the bound.
   */
  hasRoom(): boolean {
    const working = this.count((slot) => slot.waitingOn !== "provider");
    return working < this.size && this.taken.size < 2 * this.size;
  }

  /** Whatever a lane hands out after a task that waits would wait too. */
  isBlocked(sweep: string, lane: LaneName): boolean {
    return this.count((slot) => slot.sweep === sweep && slot.lane === lane && !!slot.waitingOn) > 0;
  }

  count(matches: (slot: Slot) => boolean): number {
    return [...this.taken].filter(matches).length;
  }

  bySweep(): Record<string, number> {
    const running = new Map<string, number>();
    for (const { sweep } of this.taken) running.set(sweep, (running.get(sweep) ?? 0) + 1);
    return Object.fromEntries(running);
  }
}
