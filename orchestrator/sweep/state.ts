import * as z from "zod";
import { sweepPrefix } from "../store/layout.ts";
import { appendRecord, lastRecord } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { budgetSchema } from "../suite/suite.ts";

export const phaseSchema = z.enum([
  "running",
  "paused",
  "cancelled",
  /** A provider rejected the key, a record is damaged, or sessions kept failing or were invalid. */
  "halted",
  "out-of-budget",
  /** Some cells or checks used up their tries. */
  "incomplete",
  "finished",
]);
export type Phase = z.infer<typeof phaseSchema>;

/** Where a sweep stands. Each change is a new record, and the last one holds. */
const stateSchema = z.object({
  format: z.literal(1),
  phase: phaseSchema,
  reason: z.string().optional(),
  at: z.iso.datetime(),
  /** Each `run` and `resume` is a launch. */
  launch: z.object({
    id: z.string(),
    at: z.iso.datetime(),
    budget: budgetSchema,
    score: z.boolean(),
    /** How many cells were done already. */
    done: z.number(),
    /** The attempts that unfinished work had by then, which do not count against its tries. */
    earlier: z.record(z.string(), z.number()),
    /** Null when one process runs the sweep by itself. */
    fleet: z.string().nullable(),
    /** The image that workers must have been started with. */
    image: z.string().optional(),
    /** Lets in a worker whose image differs from that of the sessions so far. */
    anyImage: z.boolean().optional(),
    schedule: z.string().optional(),
  }),
  /** The process that runs the sweep by itself, until it has stopped. */
  process: z.string().optional(),
});
export type State = z.infer<typeof stateSchema>;
export type Launch = State["launch"];

export async function readState(store: Store, id: string): Promise<State | undefined> {
  return lastRecord(store, sweepPrefix(id, "states"), stateSchema);
}

export async function writeState(
  store: Store,
  id: string,
  change: Omit<State, "format" | "at">,
): Promise<State> {
  const state: State = { ...change, format: 1, at: new Date().toISOString() };
  await appendRecord(store, sweepPrefix(id, "states"), state);
  return state;
}
