import type { Fields } from "../../../runner-image/hosts/fields.ts";
import type { AgentEvent } from "../../../runner-image/protocol/events.ts";
import type { HostName } from "../../../runner-image/protocol/request.ts";
import { type Usage, usageSchema } from "../../gateway/usage.ts";
import { sumOf } from "../../stats/lists.ts";

/** The hosts' events, and two kinds that only a session file records. */
export type Happening =
  | AgentEvent
  | { type: "setting"; name: "model" | "effort"; value: string }
  | { type: "compaction"; summary: string };

/** What one record of a session file says. */
export interface Reading {
  /** Its place in the file's tree. A parent that the file lacks stands for the record before. */
  node?: { id: string; parent: string | null };
  events?: Happening[];
  /** A model request. Records that share its `id` or its `alias` tell of the same one. */
  call?: { id: string; alias?: string; model: string; usage?: Usage };
  /** The model answered, and a later record should give the usage. */
  awaitsUsage?: boolean;
  /** What a tool says that it spent. A child session may count the same tokens. */
  toolUsage?: Usage;
  /** The host's own running total, which takes in requests that have no record. */
  hostUsage?: Usage;
  /** A subagent's record, whose requests are no turns of the user's. */
  delegated?: boolean;
  /** How many of the user's turns were taken back. */
  rewinds?: number;
  /** The commit that the session started from. */
  commit?: string;
  /** The type of a record that is kept, and not shown. */
  unread?: string;
}

export interface SessionFormat {
  host: HostName;
  recognises(record: Fields): boolean;
  /** Branches fork only at a request. Any other fork is a parallel tool call, and was kept. */
  forksAtRequests?: boolean;
  /** Reads one file's records, in order. */
  reader(): (record: Fields) => Reading;
}

/** Hosts leave out a count of zero. One that is no whole number makes the usage unknown. */
export function usageFrom(counts: Record<keyof Usage, unknown>): Usage | undefined {
  const entries = Object.entries(counts);
  if (entries.every(([, count]) => (count ?? null) === null)) return undefined;
  const filled = entries.map(([name, count]) => [name, count ?? 0]);
  return usageSchema.safeParse(Object.fromEntries(filled)).data;
}

export function totalUsage(all: (Usage | undefined)[]): Usage {
  const bucket = (name: keyof Usage) => sumOf(all, (usage) => usage?.[name] ?? 0);
  return {
    input: bucket("input"),
    cacheRead: bucket("cacheRead"),
    cacheWrite: bucket("cacheWrite"),
    output: bucket("output"),
  };
}

/** The timeline keeps those that differ from the last. */
export function settingsOf(model: string, effort: string): Happening[] {
  const settings: Happening[] = [
    { type: "setting", name: "model", value: model },
    { type: "setting", name: "effort", value: effort },
  ];
  return settings.filter((setting) => "value" in setting && setting.value);
}

/** The runner's readers also tell of a stream's start and end, which a file does not have. */
export function agentEvents(readings: { type: string }[]): AgentEvent[] {
  return readings.filter((one): one is AgentEvent => one.type !== "session" && one.type !== "end");
}
