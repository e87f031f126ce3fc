import { randomUUID } from "node:crypto";
import { InputError, messageOf } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import { planKey } from "../store/layout.ts";
import type { Store } from "../store/store.ts";
import { isAliveHere, processName } from "../worker/process-name.ts";
import { listAttempts } from "./attempts.ts";
import { post, providersOf, readPostings, repost } from "./postings.ts";
import { readPreparations } from "./preparations.ts";
import { unfinishedCells, unfinishedPreparations } from "./remaining.ts";
import { type Launch, type Phase, readState, type State, writeState } from "./state.ts";
import { tend } from "./tend.ts";
import type { Yard } from "./yard.ts";

export type LaunchSettings = Pick<Launch, "budget" | "score" | "image" | "anyImage" | "schedule">;

/** False when the id is taken. The plan's blobs must be in the store already. */
export async function createSweep({ store }: Yard, plan: Plan): Promise<boolean> {
  // Some S3 servers ignore the condition of a conditional write.
  if (await store.has(planKey(plan.id))) return false;
  return store.create(planKey(plan.id), JSON.stringify(plan));
}

async function progressOf(store: Store, plan: Plan): Promise<Pick<Launch, "done" | "earlier">> {
  const [attempts, preparations] = await Promise.all([
    listAttempts(store, plan),
    readPreparations(store, plan),
  ]);
  const cells = unfinishedCells(plan, attempts);
  const tried = [...cells, ...unfinishedPreparations(plan, preparations)].filter(
    (work) => work.tried.length > 0,
  );
  return {
    done: plan.cells.length - cells.length,
    earlier: Object.fromEntries(tried.map((work) => [work.name, work.tried.length])),
  };
}

/** Starts a sweep, or resumes it: the two are the same. */
export async function launch(yard: Yard, plan: Plan, settings: LaunchSettings): Promise<State> {
  const { store, board, gateway } = yard;
  const { done, earlier } = await progressOf(store, plan);
  // Part of it may have been run, and paid for, without this Redis.
  await gateway.loadBudget(plan, settings.budget, { rebuild: true });

  const state = await writeState(store, plan.id, {
    phase: "running",
    process: board.fleet === null ? processName : undefined,
    launch: {
      ...settings,
      id: randomUUID(),
      at: new Date().toISOString(),
      done,
      earlier,
      fleet: board.fleet,
    },
  });
  await post(board, plan, state);
  await tend(yard, plan, state.launch.id);
  return state;
}

/** Two runs of one sweep would each count its budget alone, and each pay for every cell. */
export async function refuseSecondRun({ store, board }: Yard, plan: Plan): Promise<void> {
  const state = await readState(store, plan.id);
  if (!state) return;
  const alive = state.process ? isAliveHere(state.process) : undefined;
  const advice = "Stop that first. If you know that it has stopped, add --force.";
  if (alive) throw new InputError(`Process ${state.process} is running ${plan.id}. ${advice}`);
  if (alive === false || providersOf(plan).length === 0) return;
  const sameFleet = board.fleet !== null && board.fleet === state.launch.fleet;
  if (sameFleet || (await readPostings(board)).has(plan.id)) return;
  if (!(await mayBeSpending(store, plan, state))) return;
  const where = state.process ? `in process ${state.process}` : "on another Redis";
  throw new InputError(`${plan.id} may still be running ${where}. ${advice}`);
}

/** A paused or halted sweep goes on paying for the sessions that were under way. */
async function mayBeSpending(store: Store, plan: Plan, state: State): Promise<boolean> {
  if (state.phase === "running") return true;
  if (!["paused", "halted"].includes(state.phase) || !(state.process || state.launch.fleet)) {
    return false;
  }
  return unfinishedCells(plan, await listAttempts(store, plan)).some(
    ({ name, tried }) =>
      tried.length > (state.launch.earlier[name] ?? 0) && tried.at(-1)?.status === "open",
  );
}

/** Ends a launch early. Only `cancelled` also stops the sessions that are running. */
export async function stop(
  { store, board }: Yard,
  plan: Plan,
  phase: Extract<Phase, "paused" | "cancelled" | "halted">,
  reason?: string,
): Promise<State | undefined> {
  const current = await readState(store, plan.id);
  const mayStop =
    current?.phase === "running" || (current?.phase === "paused" && phase === "cancelled");
  if (!current) return undefined;
  const state = mayStop ? await writeState(store, plan.id, { ...current, phase, reason }) : current;
  await repost(board, plan, state);
  return state;
}

/** For a worker that has met what no retry will mend. If this fails, it will meet it again. */
export async function halt(yard: Yard, plan: Plan, reason: string): Promise<void> {
  yard.log.error({ sweep: plan.id }, reason);
  await stop(yard, plan, "halted", reason).catch((error) => yard.log.warn(messageOf(error)));
}
