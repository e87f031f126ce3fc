import { Queue } from "bullmq";
import { InputError } from "../errors.ts";
import { type BullSettings, whenReady } from "../queue/bull-lane.ts";
import { redisCall } from "../queue/redis.ts";
import type { Yard } from "../sweep/yard.ts";
import { readSchedules } from "./schedule.ts";

export const tickQueue = "schedules";

export function bullOf({ board }: Yard): BullSettings {
  if ("bull" in board) return board.bull;
  throw new InputError("Schedules run on a fleet. Give --redis or SWEEPYARD_REDIS_URL.");
}

/** Makes BullMQ's job schedulers match the schedules in the store. */
export async function syncSchedulers(yard: Yard): Promise<void> {
  const { connection, prefix } = bullOf(yard);
  const queue = await whenReady(new Queue(tickQueue, { connection, prefix }), () => {});
  try {
    // In this order, a schedule that is being added is never taken for a removed one.
    const schedulers = await redisCall(queue.getJobSchedulers());
    const schedules = await readSchedules(yard.store);
    for (const { key } of schedulers) {
      if (!schedules.some(({ name }) => name === key))
        await redisCall(queue.removeJobScheduler(key));
    }
    for (const { name, cron: pattern, timeZone: tz } of schedules) {
      const current = schedulers.find(({ key }) => key === name);
      if (current?.pattern === pattern && current.tz === tz) continue;
      const backoff = { type: "fixed", delay: 30_000 };
      const opts = { attempts: 20, backoff, removeOnComplete: true, removeOnFail: true };
      await redisCall(queue.upsertJobScheduler(name, { pattern, tz }, { name, opts }));
    }
  } finally {
    await queue.close();
  }
}
