import { InputError } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import type { WorkerSettings } from "../worker/open-worker.ts";
import { processName } from "../worker/process-name.ts";
import type { Worker } from "../worker/worker.ts";
import { type LaunchSettings, launch, stop } from "./control.ts";
import { follow } from "./follow.ts";
import { providersOf } from "./postings.ts";
import { requireSandboxConsent } from "./sandbox-consent.ts";
import { readState, writeState } from "./state.ts";
import type { SweepStatus } from "./status.ts";
import type { Yard } from "./yard.ts";

export interface Conducting extends Omit<WorkerSettings, "sandbox"> {
  launch: LaunchSettings;
  /** The sandbox that the user asked for. A fleet's workers each have their own. */
  sandbox?: WorkerSettings["sandbox"];
  detach?: boolean;
  /** Pauses the sweep. Paid sessions that are under way finish first. */
  signal?: AbortSignal;
  /** Stops those too. */
  abort?: AbortSignal;
  /** Runs once the set-up is known to work, and before anything is launched. */
  before?(): Promise<void>;
  onLaunch?(): void;
  onProgress?(status: SweepStatus): void;
  progressEveryMs?: number;
}

/** With no other worker to take over, a sweep waits this long for its engine or store. */
const longestOutageMs = 5 * 60_000;
const interrupted = "It was interrupted.";

/** Launches a sweep and sees it through: on the fleet, or with a worker in this process. */
export async function conduct(yard: Yard, plan: Plan, options: Conducting): Promise<void> {
  if (yard.board.fleet !== null) return conductFleet(yard, plan, options);
  if (options.detach)
    throw new InputError("--detach needs workers. Give --redis, or leave it out.");
  const obstacle = providersOf(plan)
    .map((provider) => yard.gateway.canServe(plan, provider))
    .find(Boolean);
  if (obstacle) throw new InputError(obstacle);
  await requireSandboxConsent(plan, options);
  const { withWorker } = await import("../worker/open-worker.ts");
  await withWorker(yard, { ...options, sandbox: plan.sandbox }, (worker) =>
    conductAlone(yard, plan, options, worker),
  );
}

async function conductFleet(yard: Yard, plan: Plan, options: Conducting): Promise<void> {
  const { signal = new AbortController().signal } = options;
  await options.before?.();
  options.onLaunch?.();
  const state = await launch(yard, plan, options.launch);
  if (!options.detach) await follow(yard, plan, state, { ...options, until: signal });
  if (signal.aborted) await stop(yard, plan, "paused", interrupted);
}

async function conductAlone(
  yard: Yard,
  plan: Plan,
  options: Conducting,
  worker: Worker,
): Promise<void> {
  await options.before?.();
  options.onLaunch?.();
  const state = await launch(yard, plan, options.launch);
  const drained = new AbortController();
  const working = worker.run().finally(() => drained.abort());

  let trouble: string | undefined;
  const findTrouble = troubleFinder(plan, worker);
  const check = async (): Promise<void> => {
    trouble ??= findTrouble();
    if (trouble || options.signal?.aborted) worker.drain();
    for (const slot of options.signal?.aborted ? worker.slots.taken : []) {
      if (slot.lane === "free" || options.abort?.aborted) {
        slot.interrupt({ status: "not-run", reason: interrupted });
      }
    }
  };
  await follow(yard, plan, state, { ...options, until: drained.signal, check });
  worker.drain();
  await working;

  await stop(yard, plan, trouble ? "halted" : "paused", trouble ?? interrupted);
  const last = await readState(yard.store, plan.id);
  if (last?.process === processName)
    await writeState(yard.store, plan.id, { ...last, process: undefined });
}

function troubleFinder(plan: Plan, worker: Worker): () => string | undefined {
  let wellAt = Date.now();
  return () => {
    if (!worker.outage) wellAt = Date.now();
    if (Date.now() - wellAt > longestOutageMs) return worker.outage;
    const { hopeless, outOfService, refusals } = worker.presence();
    // The worker halts the sweep itself, unless the store takes no writes.
    return hopeless ? outOfService : refusals[plan.id];
  };
}
