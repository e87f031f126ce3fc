import * as z from "zod";
import type { Board } from "../queue/board.ts";

const presenceSchema = z.object({
  name: z.string(),
  slots: z.number(),
  /** How many of its tasks are running, by sweep. */
  running: z.record(z.string(), z.number()),
  /** Why it takes none of a sweep's work, or of one of its lanes, by sweep. */
  refusals: z.record(z.string(), z.string()),
  /** Why it takes no work at all. */
  outOfService: z.string().optional(),
  /** Its trials after a run of faults keep failing too. */
  hopeless: z.boolean(),
});

/** What a worker says of itself. It vanishes when the worker falls silent. */
export type Presence = z.infer<typeof presenceSchema>;

export function busySlots({ running }: Presence): number {
  return Object.values(running).reduce((sum, count) => sum + count, 0);
}

export function announce(board: Board, presence: Presence): Promise<void> {
  return board.notes.set("workers", presence.name, JSON.stringify(presence), board.lockMs);
}

export function withdraw(board: Board, name: string): Promise<void> {
  return board.notes.delete("workers", name);
}

export async function readWorkers(board: Board): Promise<Presence[]> {
  const notes = await board.notes.all("workers");
  return [...notes.values()].map((note) => presenceSchema.parse(JSON.parse(note)));
}
