import pMap from "p-map";
import { readSpend, type Spend } from "../budget/spend.ts";
import type { Plan } from "../plan/plan.ts";
import { planSchema } from "../plan/plan.ts";
import { isWhollyScripted } from "../plan/scripted.ts";
import { planKey } from "../store/layout.ts";
import { readRecord, storeConcurrency } from "../store/records.ts";
import type { Budget } from "../suite/suite.ts";
import { type Presence, readWorkers } from "../worker/presence.ts";
import { isAliveHere } from "../worker/process-name.ts";
import { listAttempts } from "./attempts.ts";
import { countedAttempts } from "./counted.ts";
import { countTasks, providersOf, readPostings } from "./postings.ts";
import { listSweepIds } from "./read.ts";
import { type Phase, readState, type State } from "./state.ts";
import type { Yard } from "./yard.ts";

export interface SweepStatus {
  id: string;
  name: string;
  createdAt: string;
  /** `interrupted`: it was never launched, or its process died. */
  phase: Phase | "interrupted";
  reason?: string;
  scripted: boolean;
  cells: number;
  done: number;
  curtailed: number;
  invalid: number;
  /** Sessions that are under way; while it is being graded, batches of them. */
  running: number;
  queued: number;
  /** It runs on this fleet, and is not on its board. A wiped Redis leaves it so. */
  unposted: boolean;
  /** Attempts lost to the infrastructure. */
  faults: number;
  spend: Spend;
  budget: Budget;
  secondsLeft: number | null;
  pausedProviders: { provider: string; until: string }[];
  workers: Presence[];
}

/** From listings and the board. It downloads no receipt. */
export async function statusOf(yard: Yard, plan: Plan): Promise<SweepStatus> {
  const { store, board, gateway } = yard;
  const [state, attempts, postings, workers] = await Promise.all([
    readState(store, plan.id),
    listAttempts(store, plan),
    readPostings(board),
    readWorkers(board),
  ]);
  const posting = postings.get(plan.id);
  const phase = phaseOf(state);
  const counted = countedAttempts(plan, attempts);
  const count = (among: typeof attempts, status: string): number =>
    among.filter((attempt) => attempt.status === status).length;

  const open = count(attempts, "open");
  const settled = new Set(counted.map(({ cell }) => cell));
  const unsettled = count(
    attempts.filter(({ cell }) => !settled.has(cell)),
    "open",
  );
  const unseen = { waiting: 0, active: phase === "running" ? unsettled : 0 };
  const tasks = posting ? await countTasks(board, posting) : unseen;
  const paused = await Promise.all(
    providersOf(plan).map(async (provider) => {
      const until = await gateway.pausedUntil(provider);
      return until ? [{ provider, until: new Date(until).toISOString() }] : [];
    }),
  );
  return {
    id: plan.id,
    name: plan.name,
    createdAt: plan.createdAt,
    phase,
    reason: state?.reason,
    scripted: isWhollyScripted(plan),
    cells: plan.cells.length,
    done: counted.length,
    curtailed: count(counted, "curtailed"),
    invalid: count(counted, "invalid"),
    running: tasks.active,
    queued: tasks.waiting,
    unposted:
      phase === "running" && !posting && !!board.fleet && board.fleet === state?.launch.fleet,
    // A running session and one whose worker died look alike in the store.
    faults: count(attempts, "infra") + open - (phase === "running" || posting ? unsettled : 0),
    spend: await (posting ? gateway.spend(plan) : readSpend(store, plan)),
    budget: state?.launch.budget ?? plan.budget,
    secondsLeft: state && phase === "running" ? secondsLeft(plan, state, counted.length) : null,
    pausedProviders: paused.flat(),
    workers,
  };
}

export async function newestStatuses(
  yard: Yard,
  limit: number,
): Promise<{ sweeps: SweepStatus[]; total: number }> {
  const { store } = yard;
  const plans = await pMap(
    await listSweepIds(store),
    (id) => readRecord(store, planKey(id), planSchema),
    {
      concurrency: storeConcurrency,
    },
  );
  const newest = plans
    .filter((plan) => plan !== undefined)
    .sort((a, b) => b.createdAt.localeCompare(a.createdAt))
    .slice(0, limit);
  const sweeps = await pMap(newest, (plan) => statusOf(yard, plan), { concurrency: 4 });
  return { sweeps, total: plans.length };
}

export function phaseOf(state: State | undefined): SweepStatus["phase"] {
  if (!state) return "interrupted";
  const died = state.phase === "running" && state.process && isAliveHere(state.process) === false;
  return died ? "interrupted" : state.phase;
}

function secondsLeft(plan: Plan, { launch }: State, done: number): number | null {
  const doneSince = done - launch.done;
  if (doneSince <= 0 || done === plan.cells.length) return null;
  const elapsed = (Date.now() - Date.parse(launch.at)) / 1000;
  return Math.round(((plan.cells.length - done) * elapsed) / doneSince);
}
