import * as z from "zod";
import { hashSchema, hostSchema } from "../../runner-image/protocol/request.ts";
import { usageSchema } from "../gateway/usage.ts";
import { sandboxKinds } from "../settings.ts";

export const statusSchema = z.enum(["completed", "curtailed", "infra", "invalid", "not-run"]);
export type Status = z.infer<typeof statusSchema>;

export const receiptSchema = z.object({
  format: z.literal(1),
  sweep: z.string(),
  /** Unique to this attempt, as `<cell>-<attempt>-<random>`. */
  id: z.string(),
  cell: z.number().int(),
  case: z.string(),
  arm: z.string(),
  /** The model's name in the sweep. */
  model: z.string(),
  rep: z.number().int(),
  attempt: z.number().int(),
  status: statusSchema,
  /** Why the status is not `completed`. */
  reason: z.string().optional(),
  /** The script that was played. With one, the session says nothing about any model. */
  script: z.string().optional(),
  worker: z.string(),
  startedAt: z.iso.datetime(),
  durationMs: z.number(),
  /** The agent's own time, without set-up or waiting. */
  agentMs: z.number(),
  host: hostSchema,
  modelId: z.string(),
  effort: z.string().optional(),
  answeredBy: z.array(z.string()),
  /** Null where no request could show it. */
  guidanceArrived: z.boolean().nullable(),
  calls: z.number().int(),
  usage: usageSchema,
  /** Null when unknown. */
  costUsd: z.number().nullable(),
  sandbox: z.enum(sandboxKinds),
  /** The hosts that the session was allowed to reach. */
  network: z.array(z.string()),
  /** The GitHub calls that the offline GitHub does not support. */
  gaps: z.array(z.string()).optional(),
  versions: z.object({
    product: z.string(),
    protocol: z.number(),
    runner: z.string(),
    image: z.string().nullable(),
    host: z.string().nullable(),
  }),
  inputs: z.object({
    /** Of all that reached the session. Sessions with equal hashes are draws of the same thing. */
    session: hashSchema,
    stage: hashSchema,
    guidance: hashSchema,
    fixture: hashSchema,
    revision: z.string().nullable(),
  }),
  /** Null when the attempt left none. */
  evidence: z.object({ key: z.string(), sha256: hashSchema, bytes: z.number() }).nullable(),
  /** The session was taken over from another sweep, which paid for it. */
  reusedFrom: z.object({ sweep: z.string(), id: z.string() }).optional(),
});
export type Receipt = z.infer<typeof receiptSchema>;
