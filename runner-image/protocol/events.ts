import * as z from "zod";
import { remoteEventSchemas } from "./github.ts";
import { mockCallSchema } from "./mocks.ts";

export const toolKindSchema = z.enum(["shell", "read", "edit", "skill", "delegate", "other"]);

/** What each host's own stream is normalised to. */
const agentEventSchemas = [
  z.object({ type: z.literal("request"), text: z.string() }),
  z.object({ type: z.literal("message"), text: z.string() }),
  z.object({
    type: z.literal("tool-call"),
    id: z.string(),
    /** The host's own name for the tool. */
    tool: z.string(),
    kind: toolKindSchema,
    input: z.record(z.string(), z.unknown()),
    command: z.string().optional(),
    paths: z.array(z.string()).optional(),
    /** The delegating call, when a subagent made this one. */
    parent: z.string().optional(),
  }),
  z.object({
    type: z.literal("tool-result"),
    id: z.string(),
    outcome: z.enum(["ok", "error", "refused"]),
    exitCode: z.number().int().optional(),
    output: z.string(),
    cut: z.boolean().optional(),
  }),
  z.object({ type: z.literal("notice"), level: z.enum(["info", "error"]), text: z.string() }),
] as const;

/** What the supervisor saw for itself, whatever the host says. */
const observedEventSchemas = [
  z.object({ type: z.literal("turn-end"), reply: z.string() }),
  z.object({
    type: z.literal("file-change"),
    path: z.string(),
    change: z.enum(["added", "modified", "deleted"]),
    /** Of the new content, so that a later return to an earlier state can be recognised. */
    hash: z.string().optional(),
  }),
  /** Changes made before the program started come before this event; its own come after. */
  z.object({
    type: z.literal("program-run"),
    argv: z.array(z.string()),
    exitCode: z.number().int().nullable(),
    output: z.string(),
    cut: z.boolean().optional(),
  }),
  z.object({ type: z.literal("skill-load"), name: z.string() }),
  mockCallSchema,
] as const;

const agentEventSchema = z.discriminatedUnion("type", agentEventSchemas);
export type AgentEvent = z.infer<typeof agentEventSchema>;

export const eventBodySchema = z.discriminatedUnion("type", [
  ...agentEventSchemas,
  ...observedEventSchemas,
  ...remoteEventSchemas,
]);
export type EventBody = z.infer<typeof eventBodySchema>;

/** `seq` counts from 0, `turn` from 1, and `at` is in milliseconds since the session began. */
export const eventStampSchema = z.object({ seq: z.number(), at: z.number(), turn: z.number() });

export type SessionEvent = EventBody & z.infer<typeof eventStampSchema>;
export type EventOf<Type extends SessionEvent["type"]> = Extract<SessionEvent, { type: Type }>;
