import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import type { Lease } from "../queue/board.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { halt } from "../sweep/control.ts";
import { type LaneName, laneOf } from "../sweep/postings.ts";
import type { Yard } from "../sweep/yard.ts";
import { Breaker } from "./breaker.ts";
import { announce, type Presence, readWorkers, withdraw } from "./presence.ts";
import { processName } from "./process-name.ts";
import { Reaper } from "./reaper.ts";
import { type Engagement, Roster } from "./roster.ts";
import { type Slot, Slots } from "./slots.ts";
import type { Spool } from "./spool.ts";
import type { Ending, Interruption } from "./status.ts";
import { Workbench } from "./workbench.ts";

export interface WorkerOptions {
  sandbox: Sandbox;
  spool: Spool;
  concurrency: number;
  onEnding?(ending: Ending): void;
}

const cancelled: Interruption = { status: "not-run", reason: "The sweep was cancelled." };
const lockLost: Interruption = { status: "infra", reason: "Its worker lost the lock on it." };

/** Takes tasks from the board until it is told to drain. It is the same with and without Redis. */
export class Worker {
  readonly slots: Slots;
  /** The service that does not answer. The worker takes nothing until it does. */
  outage: string | undefined;
  private readonly breaker = new Breaker();
  private readonly roster: Roster;
  private readonly bench: Workbench;
  private readonly reaper: Reaper;
  private readonly events = new EventEmitter();
  private draining = false;
  private served = 0;
  private lastWarning = { message: "", at: 0 };

  constructor(
    private readonly yard: Yard,
    private readonly options: WorkerOptions,
  ) {
    this.slots = new Slots(options.concurrency);
    this.roster = new Roster(yard, options.sandbox.identity);
    this.reaper = new Reaper(yard.board, options.sandbox);
    this.bench = new Workbench(yard, options.sandbox, options.spool, this.reaper);
  }

  /** Returns once it has drained. */
  async run(): Promise<void> {
    const { board } = this.yard;
    const ended = new AbortController();
    const chores = [
      this.repeat(ended.signal, board.fleet ? 250 : 50, () => this.watchBoard()),
      this.repeat(ended.signal, 1_000, () => announce(board, this.presence())),
      this.repeat(ended.signal, board.lockMs / 2, () => this.tidy()),
      this.repeat(ended.signal, board.fleet ? 5_000 : 500, () => this.roster.obeyStore()),
    ];
    while (!this.draining || this.slots.taken.size > 0) {
      const tookOne = await this.takeOne().catch((error) => this.warn(error));
      if (!tookOne) await this.rest(board.fleet ? 200 : 50);
    }
    ended.abort();
    await Promise.all([
      ...chores,
      ...[...this.roster.sweeps.values()].map(({ tending }) => tending),
    ]);
    await this.reaper.reap(() => true).catch((error) => this.warn(error));
    await withdraw(board, processName).catch(() => {});
    await this.bench.close();
  }

  /** Takes no more tasks, and lets those under way finish. */
  drain(): void {
    this.draining = true;
    this.bench.stopRetrying();
    this.events.emit("change");
  }

  presence(): Presence {
    return {
      name: processName,
      slots: this.slots.size,
      running: this.slots.bySweep(),
      refusals: this.roster.refusals(),
      hopeless: this.breaker.hopeless,
      outOfService: this.draining ? "It is draining." : (this.outage ?? this.breaker.reason),
    };
  }

  /** The sweep with the fewest slots here goes first, and then the one that has waited longest. */
  private async takeOne(): Promise<boolean> {
    if (this.draining || !this.slots.hasRoom()) return false;
    if (this.outage) this.outage = await this.bench.findOutage();
    if (this.outage || !this.breaker.allows(this.slots.taken.size)) return false;

    const running = this.slots.bySweep();
    const share = ({ plan }: Engagement): number => running[plan.id] ?? 0;
    const sweeps = [...this.roster.sweeps.values()].sort(
      (a, b) => share(a) - share(b) || a.served - b.served,
    );
    for (const sweep of sweeps) {
      if (sweep.posting.phase === "running" && (await this.takeFrom(sweep))) return true;
      if (share(sweep) === 0) this.roster.tend(sweep);
    }
    return false;
  }

  private async takeFrom(sweep: Engagement): Promise<boolean> {
    const { board, gateway } = this.yard;
    for (const lane of sweep.lanes) {
      if (this.slots.isBlocked(sweep.plan.id, lane)) continue;
      if (lane !== "free" && (await gateway.pausedUntil(lane))) continue;
      const lease = await laneOf(board, sweep.plan.id, lane).take();
      if (!lease) continue;
      sweep.lanes = [...sweep.lanes.filter((other) => other !== lane), lane];
      sweep.served = ++this.served;
      void this.work(sweep, lane, lease);
      return true;
    }
    return false;
  }

  private async work({ plan }: Engagement, lane: LaneName, lease: Lease): Promise<void> {
    const stopping = new AbortController();
    const slot: Slot = {
      sweep: plan.id,
      lane,
      task: lease.task,
      interrupt: (why) => stopping.abort(why),
    };
    lease.lost.addEventListener("abort", () => slot.interrupt(lockLost));
    this.slots.taken.add(slot);
    let settle = lease.done;
    try {
      const ending = await this.bench.carryOut(plan, lease, stopping.signal, (on) => {
        slot.waitingOn = on;
      });
      if (ending) this.options.onEnding?.(ending);
      if (ending?.suspect) await this.suspect(plan, ending.reason ?? "");
      else if (ending) this.breaker.succeeded();
    } catch (error) {
      settle = lease.putBack;
      if (!stopping.signal.aborted) {
        this.warn(error);
        await this.suspect(plan, messageOf(error));
      }
    }
    if (!lease.lost.aborted) await settle().catch((error) => this.warn(error));
    this.slots.taken.delete(slot);
    this.events.emit("change");
  }

  private async suspect(plan: Plan, reason: string): Promise<void> {
    this.outage = await this.bench.findOutage();
    if (!this.outage) this.breaker.failed(reason);
    const why = this.outage ?? this.breaker.reason;
    if (why) this.yard.log.error({ reason: why }, "out of service");
    if (!why || !this.breaker.hopeless) return;
    // When every worker fails at it, the fault is more likely the sweep's.
    const workers = await readWorkers(this.yard.board).catch(() => undefined);
    const others = workers?.filter(
      ({ name, refusals }) => name !== processName && !refusals[plan.id],
    );
    if (others?.every(({ hopeless }) => hopeless)) {
      await halt(this.yard, plan, why);
    }
  }

  private async watchBoard(): Promise<void> {
    const known = this.roster.sweeps.size;
    await this.roster.refresh();
    for (const slot of this.slots.taken) {
      const phase = this.roster.sweeps.get(slot.sweep)?.posting.phase;
      const mayNotStart = slot.waitingOn === "budget" && (this.draining || phase !== "running");
      if (phase === "cancelled" || mayNotStart) slot.interrupt(cancelled);
    }
    if (this.roster.sweeps.size !== known) this.events.emit("change");
  }

  private async tidy(): Promise<void> {
    const { log } = this.yard;
    // A worker that is idle, or whose sessions all wait for the store, meets no fault to tell it.
    this.outage = await this.bench.findOutage();
    const sent = await this.options.spool.sendLeftovers();
    if (sent > 0) log.info({ sessions: sent }, "uploaded sessions left on disk");
    if (this.slots.taken.size === 0) this.bench.forgetIdleBlobs();
    const served = this.served;
    const idle = this.slots.taken.size === 0;
    const reaped = await this.reaper.reap(() => idle && served === this.served);
    if (reaped > 0) log.info({ containers: reaped }, "removed orphaned containers");
  }

  private async repeat(
    until: AbortSignal,
    everyMs: number,
    chore: () => Promise<void>,
  ): Promise<void> {
    do {
      await chore().catch((error) => this.warn(error));
      await sleep(everyMs, undefined, { signal: until }).catch(() => {});
    } while (!until.aborted);
  }

  private async rest(ms: number): Promise<void> {
    const timer = setTimeout(() => this.events.emit("change"), this.outage ? 1_000 : ms);
    await once(this.events, "change");
    clearTimeout(timer);
  }

  /** An outage makes every chore fail alike, many times a second. */
  private warn(error: unknown): undefined {
    const message = messageOf(error);
    if (message === this.lastWarning.message && Date.now() - this.lastWarning.at < 10_000) return;
    this.lastWarning = { message, at: Date.now() };
    this.yard.log.warn(message);
  }
}
