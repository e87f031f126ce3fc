import type { Plan } from "../plan/plan.ts";
import { sha256 } from "../store/hash.ts";
import { slug, sweepPrefix } from "../store/layout.ts";
import type { Budget } from "../suite/suite.ts";

/** What has a cap and is shared between sessions: a sweep, or a pool on one day. */
export interface Scope {
  /** In the counter. */
  name: string;
  /** Of its entries in the store. */
  prefix: string;
  /** A sweep's scope also keeps its caps. */
  plan?: Plan;
}

export function sweepScope(plan: Plan): Scope {
  // With its time, since an id can be used again after its sweep is deleted.
  return { name: `${plan.id}:${plan.createdAt}`, prefix: sweepPrefix(plan.id, "spend"), plan };
}

const calendars = new Map<string, Intl.DateTimeFormat>();

export function poolScope({ name, timeZone }: NonNullable<Budget["pool"]>): Scope {
  // Swedish dates are written as 2027-01-31.
  const calendar = calendars.get(timeZone) ?? new Intl.DateTimeFormat("sv", { timeZone });
  calendars.set(timeZone, calendar);
  const prefix = `pools/${keyPart(name)}/${calendar.format(new Date())}/`;
  return { name: prefix, prefix };
}

/** Safe in a key, and different for different names. */
export function keyPart(name: string): string {
  return /^[a-z0-9][a-z0-9-]{0,47}$/.test(name)
    ? name
    : `${slug(name)}.${sha256(name).slice(0, 12)}`;
}
