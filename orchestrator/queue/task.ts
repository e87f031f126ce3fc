import * as z from "zod";

export const taskSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("prepare"), arm: z.number(), rep: z.number(), attempt: z.number() }),
  z.object({ kind: z.literal("session"), cell: z.number(), attempt: z.number() }),
  z.object({ kind: z.literal("score"), receipts: z.array(z.string()) }),
]);

/** Names work and carries none of it: a worker reads all that it needs from the store. */
export type Task = z.infer<typeof taskSchema>;
