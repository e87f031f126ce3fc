import * as z from "zod";
import { InputError } from "../errors.ts";
import { sandboxKinds } from "../settings.ts";
import { appendRecord, lastRecord } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { suiteSchema } from "../suite/suite.ts";

const schedulesPrefix = "schedules/";

const scheduleSchema = z.object({
  format: z.literal(1),
  name: z.string(),
  createdAt: z.iso.datetime(),
  cron: z.string(),
  timeZone: z.string(),
  webhook: z.string().optional(),
  rehearse: z.boolean(),
  sandbox: z.enum(sandboxKinds),
  image: z.string().optional(),
  /** As it was when the schedule was added, with each run's budget. */
  suite: suiteSchema,
  removed: z.boolean().optional(),
});
export type Schedule = z.infer<typeof scheduleSchema>;

function prefixOf(name: string): string {
  if (!/^[A-Za-z0-9][\w.-]{0,79}$/.test(name)) {
    throw new InputError(
      `${JSON.stringify(name)} cannot name a schedule. Use up to 80 letters, digits, dots, dashes and underscores.`,
    );
  }
  return `${schedulesPrefix}${name}/`;
}

/** Each change is a new record, and the last one holds. */
export async function writeSchedule(store: Store, schedule: Schedule): Promise<void> {
  await appendRecord(store, prefixOf(schedule.name), schedule);
}

export async function readSchedule(store: Store, name: string): Promise<Schedule | undefined> {
  const schedule = await lastRecord(store, prefixOf(name), scheduleSchema);
  return schedule?.removed ? undefined : schedule;
}

export async function readSchedules(store: Store): Promise<Schedule[]> {
  const names = await store.folders(schedulesPrefix);
  const schedules = await Promise.all(names.map((name) => readSchedule(store, name)));
  return schedules.filter((schedule) => schedule !== undefined);
}
