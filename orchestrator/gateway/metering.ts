import { z } from "zod";
import { type Usage, usageSchema } from "./usage.ts";

/** One line of `requests.jsonl`. It holds no text of the request or of the answer. */
export const requestRecordSchema = z.object({
  at: z.iso.datetime(),
  path: z.string(),
  /** The status that the caller saw; 0 if it left before there was one. */
  status: z.number().int(),
  /** How often it went to the provider: 0 when the gateway refused it. */
  tries: z.number().int(),
  bytes: z.number().int(),
  waitedMs: z.number(),
  durationMs: z.number(),
  answeredBy: z.string().nullable(),
  usage: usageSchema,
  /** Null when unknown. */
  costUsd: z.number().nullable(),
  /** Whether it held all of the arm's guidance; null if there was nothing to look for. */
  guidance: z.boolean().nullable(),
  error: z.string().optional(),
});
export type RequestRecord = z.infer<typeof requestRecordSchema>;

export interface Stop {
  kind: "session-budget" | "budget" | "key" | "provider" | "context";
  message: string;
}

export interface Metering {
  calls: number;
  usage: Usage;
  costUsd: number | null;
  answeredBy: string[];
  wrongModel: boolean;
  guidanceArrived: boolean | null;
  requests: RequestRecord[];
  stop?: Stop;
}
