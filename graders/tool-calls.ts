import type { EventOf, SessionEvent } from "../runner-image/protocol/events.ts";

export type ToolCall = EventOf<"tool-call"> & { result?: EventOf<"tool-result"> };

/** Each call with its result, if one came. A host may use an id again in a later turn. */
export function toolCalls(events: readonly SessionEvent[]): ToolCall[] {
  const calls: ToolCall[] = [];
  const latest = new Map<string, ToolCall>();
  for (const event of events) {
    if (event.type === "tool-call") {
      const call = { ...event };
      calls.push(call);
      latest.set(event.id, call);
    } else if (event.type === "tool-result") {
      const call = latest.get(event.id);
      if (call) call.result = event;
    }
  }
  return calls;
}

export function wasRefused(call: ToolCall): boolean {
  return call.result?.outcome === "refused";
}
