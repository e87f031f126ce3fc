import { messageOf } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import type { SandboxIdentity } from "../sandbox/sandbox.ts";
import { type LaneName, laneOf, type Posting, readPostings, repost } from "../sweep/postings.ts";
import { readPlan } from "../sweep/read.ts";
import { readState } from "../sweep/state.ts";
import { tend } from "../sweep/tend.ts";
import type { Yard } from "../sweep/yard.ts";
import { refusalToJoin } from "./joining.ts";

/** A sweep that this worker knows of. */
export interface Engagement {
  posting: Posting;
  plan: Plan;
  /** The lanes that this worker can take from. */
  lanes: LaneName[];
  /** Why it cannot take from the others. */
  refusal?: string;
  /** When it was last given a slot, by this worker's count of tasks. */
  served: number;
  tending?: Promise<void>;
}

/** The worker's view of the board. It outlives a wiped Redis, and puts its sweeps back. */
export class Roster {
  readonly sweeps = new Map<string, Engagement>();
  private readonly unreadable = new Map<string, { reason: string; until: number }>();

  constructor(
    private readonly yard: Yard,
    private readonly identity: SandboxIdentity,
  ) {}

  async refresh(): Promise<void> {
    const postings = await readPostings(this.yard.board);
    for (const known of this.sweeps.values()) {
      const posting = postings.get(known.plan.id);
      if (posting?.launch === known.posting.launch) known.posting = posting;
      else if (!posting) await this.explainAbsence(known);
    }
    for (const posting of postings.values()) {
      if (this.sweeps.get(posting.id)?.posting.launch !== posting.launch) await this.join(posting);
    }
    for (const id of this.unreadable.keys()) if (!postings.has(id)) this.unreadable.delete(id);
  }

  /** A `pause` or `cancel` may have reached the store alone, and with no Redis it always does. */
  async obeyStore(): Promise<void> {
    const { store, board } = this.yard;
    for (const { plan } of this.sweeps.values()) {
      const state = await readState(store, plan.id);
      if (state && state.phase !== "running") await repost(board, plan, state);
    }
  }

  /** Runs in the background, once at a time for each sweep. */
  tend(sweep: Engagement): void {
    sweep.tending ??= tend(this.yard, sweep.plan, sweep.posting.launch)
      .catch((error) => this.yard.log.warn({ sweep: sweep.plan.id }, messageOf(error)))
      .finally(() => {
        sweep.tending = undefined;
      });
  }

  refusals(): Record<string, string> {
    return Object.fromEntries([
      ...[...this.unreadable].map(([id, { reason }]) => [id, reason]),
      ...[...this.sweeps].flatMap(([id, { refusal }]) => (refusal ? [[id, refusal]] : [])),
    ]);
  }

  private async explainAbsence(known: Engagement): Promise<void> {
    const { store, board } = this.yard;
    const { id, launch, lanes } = known.posting;
    const state = await readState(store, id);
    if (state?.phase === "running" && state.launch.id === launch) return this.tend(known);
    this.sweeps.delete(id);
    await known.tending;
    await Promise.all(lanes.map((name) => laneOf(board, id, name).close()));
  }

  /** One sweep that cannot be read must not keep the worker from the others. */
  private async join(posting: Posting): Promise<void> {
    if (Date.now() < (this.unreadable.get(posting.id)?.until ?? 0)) return;
    try {
      this.sweeps.set(posting.id, await this.engage(posting));
      this.unreadable.delete(posting.id);
    } catch (error) {
      const reason = messageOf(error);
      this.unreadable.set(posting.id, { reason, until: Date.now() + 2_000 });
      this.yard.log.warn({ sweep: posting.id }, reason);
    }
  }

  private async engage(posted: Posting): Promise<Engagement> {
    const { store, board, gateway, log } = this.yard;
    const [plan, state] = await Promise.all([
      readPlan(store, posted.id),
      readState(store, posted.id),
    ]);
    if (!state) throw new Error(`${posted.id} has no state in ${store.location}.`);
    const isStopped = state.launch.id === posted.launch && state.phase !== "running";
    if (isStopped) await repost(board, plan, state);
    const posting = isStopped ? { ...posted, phase: state.phase } : posted;
    const barred = await refusalToJoin(this.yard, plan, state.launch, this.identity);
    const obstacleTo = (lane: LaneName): string | undefined =>
      barred ?? (lane === "free" ? undefined : gateway.canServe(plan, lane));
    const refusal = posting.lanes.map(obstacleTo).find(Boolean);
    if (refusal) log.error({ sweep: plan.id }, refusal);
    else log.info({ sweep: plan.id }, "joined");
    const lanes = posting.lanes.filter((lane) => !obstacleTo(lane));
    return { posting, plan, lanes, refusal, served: 0 };
  }
}
