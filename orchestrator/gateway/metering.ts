import * as z from "zod";
import type { ModelRequest } from "./upstream.ts";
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
  /** Whether it held all of the arm's guidance; null with none to look for, or once it has arrived. */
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

const buckets = usageSchema.keyof().options;

/** What one try cost. */
export interface Bill {
  usage: Usage | undefined;
  costUsd: number | null;
}

export function newRecord(request: ModelRequest): RequestRecord {
  return {
    at: new Date().toISOString(),
    path: request.path.slice(0, 100),
    status: 0,
    tries: 0,
    bytes: request.body.length,
    waitedMs: 0,
    durationMs: 0,
    answeredBy: null,
    usage: { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 },
    costUsd: 0,
    guidance: null,
  };
}

/** One unknown cost makes the total unknown. */
export function addBill(
  total: Pick<Metering, "usage" | "costUsd">,
  { usage, costUsd }: Bill,
): void {
  for (const bucket of buckets) total.usage[bucket] += usage?.[bucket] ?? 0;
  total.costUsd = total.costUsd === null || costUsd === null ? null : total.costUsd + costUsd;
}
