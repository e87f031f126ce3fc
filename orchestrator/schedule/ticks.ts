import { type Job, Worker } from "bullmq";
import { Redis } from "ioredis";
import { messageOf } from "../errors.ts";
import { planWithStore } from "../learning/planning.ts";
import { redisCall } from "../queue/redis.ts";
import { createSweep, launch } from "../sweep/control.ts";
import { listSweepIds, readPlan } from "../sweep/read.ts";
import { readState } from "../sweep/state.ts";
import { phaseOf } from "../sweep/status.ts";
import { tend } from "../sweep/tend.ts";
import type { Yard } from "../sweep/yard.ts";
import { processName } from "../worker/process-name.ts";
import { readSchedule } from "./schedule.ts";
import { bullOf, syncSchedulers, tickQueue } from "./scheduler.ts";

/** Launches each schedule's sweeps. BullMQ gives a tick to one worker, and runs one at a time. */
export function serveSchedules(yard: Yard): { close(): Promise<void> } {
  const { board, log } = yard;
  const { connection: shared, prefix, lockMs } = bullOf(yard);
  // BullMQ's own loop blocks on Redis between ticks, so it cannot have the usual deadlines.
  const connection = new Redis({
    ...shared.options,
    lazyConnect: false,
    enableOfflineQueue: true,
    commandTimeout: undefined,
    socketTimeout: undefined,
  }).on("error", () => {});
  const ticks = new Worker(tickQueue, (job) => onTick(yard, job), {
    connection,
    prefix,
    runRetryDelay: 1_000,
  });
  ticks.on("error", () => {});
  ticks.on("failed", (job, error) => log.error({ schedule: job?.name }, messageOf(error)));

  // A wiped Redis loses this note along with the schedulers, so they come back within a round.
  const restore = async (): Promise<void> => {
    if (await board.notes.get("schedules", "synced")) return;
    await syncSchedulers(yard);
    await board.notes.set("schedules", "synced", processName, 10 * 60_000);
  };
  const restoring = setInterval(
    () => restore().catch((error) => log.warn(messageOf(error))),
    lockMs / 4,
  );
  return {
    async close() {
      clearInterval(restoring);
      await redisCall(ticks.close(connection.status !== "ready")).catch(() => {});
      connection.disconnect();
    },
  };
}

/** A tick's sweep is named for the tick, so a tick that is delivered twice makes one sweep. */
async function onTick(yard: Yard, job: Job): Promise<void> {
  const { store, log } = yard;
  const schedule = await readSchedule(store, job.name);
  if (!schedule) return;
  const { name, suite, rehearse, sandbox, image } = schedule;
  const tick = new Date(job.opts.prevMillis ?? job.timestamp).toISOString();
  const id = `${name}-${tick.replace(/[-:]|\.\d+/g, "")}`;
  if (await readState(store, id)) return;

  const { notes, lockMs } = yard.board;
  if (!(await notes.claim("launching", name, id, 4 * lockMs))) return;
  try {
    const previous = await stillRunning(yard, name);
    if (previous) return log.warn({ schedule: name, previous }, "tick skipped");
    await createSweep(yard, await planWithStore(store, suite, { id, rehearse, sandbox }));
    const settings = { budget: suite.budget, score: true, image, schedule: name };
    await launch(yard, await readPlan(store, id), settings);
    log.info({ schedule: name, sweep: id }, "scheduled sweep launched");
  } finally {
    await notes.delete("launching", name);
  }
}

/** The schedule's last sweep, if it is running. One that Redis has lost is put back on the board. */
async function stillRunning(yard: Yard, name: string): Promise<string | undefined> {
  const ids = await listSweepIds(yard.store);
  for (const id of ids.filter((each) => each.replace(/-\d{8}T\d{6}Z$/, "") === name).reverse()) {
    const state = await readState(yard.store, id);
    if (!state) continue;
    if (phaseOf(state) !== "running") return undefined;
    const { launch: last } = state;
    if (last.fleet !== null) await tend(yard, await readPlan(yard.store, id), last.id);
    return id;
  }
  return undefined;
}
