import * as z from "zod";
import { eventBodySchema } from "./events.ts";
import { outcomeSchema } from "./outcome.ts";

export const commandResultSchema = z.object({
  /** Null when a limit or a signal ended it. */
  exitCode: z.number().int().nullable(),
  timedOut: z.boolean(),
  stdout: z.string(),
  stderr: z.string(),
  files: z.record(z.string(), z.string()),
});

/** What a supervisor tells its worker. */
export const reportSchema = z.discriminatedUnion("type", [
  /** The agent's time runs from `started` to `ended`. */
  z.object({ type: z.enum(["started", "ended"]) }),
  z.object({ type: z.literal("event"), event: eventBodySchema }),
  z.object({ type: z.enum(["stream", "stderr"]), text: z.string() }),
  z.object({ type: z.literal("cut"), member: z.enum(["events", "stream", "stderr"]) }),
  z.object({ type: z.literal("outcome"), outcome: outcomeSchema.omit({ agentMs: true }) }),
  z.object({ type: z.literal("result"), result: commandResultSchema }),
  /** The supervisor itself failed. */
  z.object({ type: z.literal("fault"), detail: z.string() }),
]);
export type Report = z.infer<typeof reportSchema>;
