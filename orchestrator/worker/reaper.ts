import { randomUUID } from "node:crypto";
import type { Board } from "../queue/board.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { readWorkers } from "./presence.ts";
import { isAliveHere, processName } from "./process-name.ts";

export function containerLabels(sweep: string): Record<string, string> {
  return { "sweepyard.sweep": sweep, "sweepyard.worker": processName };
}

/** Removes the containers of workers that are gone, and never those of one that may be alive. */
export class Reaper {
  /** A program that uses the library may run several sweeps at once, each with its own worker. */
  private readonly id = randomUUID();
  private absentSince = new Map<string, number>();

  constructor(
    private readonly board: Board,
    private readonly sandbox: Sandbox,
  ) {}

  /** Only a worker names its fleet, since nothing else tells the fleet that it is alive. */
  labelsFor(sweep: string): Record<string, string> {
    const fleet = this.board.fleet ?? "";
    return { ...containerLabels(sweep), "sweepyard.fleet": fleet, "sweepyard.reaper": this.id };
  }

  /** `idle` says that this worker has no container in use, so any of its own was left by a fault. */
  async reap(idle: () => boolean): Promise<number> {
    const present = new Set((await readWorkers(this.board)).map(({ name }) => name));
    const absentSince = new Map<string, number>();
    const reaped = await this.sandbox.reap((labels) => {
      const worker = labels["sweepyard.worker"];
      if (!worker) return false;
      if (labels["sweepyard.reaper"] === this.id) return idle();
      const alive = isAliveHere(worker);
      if (alive !== undefined) return !alive;
      if (labels["sweepyard.fleet"] !== this.board.fleet || present.has(worker)) return false;
      // After Redis is wiped, a live worker is absent until its next heartbeat.
      const since = this.absentSince.get(worker) ?? Date.now();
      absentSince.set(worker, since);
      return Date.now() - since > this.board.lockMs;
    });
    this.absentSince = absentSince;
    return reaped;
  }
}
