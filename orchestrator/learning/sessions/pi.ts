import {
  type Fields,
  fieldsOf,
  listOf,
  stringOf,
  textOf,
} from "../../../runner-image/hosts/fields.ts";
import { pi } from "../../../runner-image/hosts/pi.ts";
import type { Usage } from "../../gateway/usage.ts";
import { agentEvents, type Reading, type SessionFormat, settingsOf, usageFrom } from "./format.ts";

function usageOf(value: unknown): Usage | undefined {
  const { input, cacheRead, cacheWrite, output } = fieldsOf(value);
  return usageFrom({ input, cacheRead, cacheWrite, output });
}

/** A fork copies its parent's entries with their ids and times. */
function entryId({ id, timestamp }: Fields): string {
  return `${stringOf(id)} ${stringOf(timestamp)}`;
}

/** The runner's reader takes the stream's records, so the file's are put in that form. */
function fromMessage(record: Fields): Reading {
  const message = fieldsOf(record.message);
  const events = (...stream: Fields[]) =>
    agentEvents(stream.flatMap((one) => pi.cli?.reader(1)(one) ?? []));
  if (message.role === "user") {
    return { events: [{ type: "request", text: textOf(message.content) }] };
  }
  if (message.role === "toolResult") {
    const result = { ...message, type: "tool_execution_end", result: message };
    return { events: events(result), toolUsage: usageOf(message.usage) };
  }
  if (message.role !== "assistant") return { unread: `${stringOf(message.role)} message` };
  const model = stringOf(message.model);
  const calls = listOf(message.content)
    .filter(({ type }) => type === "toolCall")
    .map(({ id, name, arguments: args }) => ({
      ...{ type: "tool_execution_start", toolCallId: id, toolName: name, args },
    }));
  const said = events({ type: "message_end", message }, ...calls).map((event) =>
    event.type === "tool-call" && /^(subagent|delegate)/.test(event.tool)
      ? { ...event, kind: "delegate" as const }
      : event,
  );
  return {
    call: { id: entryId(record), model, usage: usageOf(message.usage) },
    events: [...settingsOf(model, ""), ...said],
  };
}

function contentOf(record: Fields): Reading {
  const call = record.usage
    ? { id: entryId(record), model: stringOf(record.model), usage: usageOf(record.usage) }
    : undefined;
  const summary = stringOf(record.summary);
  switch (record.type) {
    case "message":
      return fromMessage(record);
    case "model_change":
    case "thinking_level_change":
      return { events: settingsOf(stringOf(record.modelId), stringOf(record.thinkingLevel)) };
    // Its `retainedTail` repeats earlier messages, with their usage.
    case "compaction":
      return { call, events: [{ type: "compaction", summary }] };
    case "branch_summary":
      return { call, events: [{ type: "notice", level: "info", text: summary }] };
    default:
      return { call, unread: stringOf(record.type) };
  }
}

export const piFormat: SessionFormat = {
  host: "pi",
  // The stream of `--mode json` starts with the same header, and has no such entries.
  recognises: (record) =>
    "parentId" in record || (record.type === "message" && "role" in fieldsOf(record.message)),
  reader: () => (record) => {
    if (record.type === "session") return {};
    const id = stringOf(record.id);
    const parent = record.parentId === null ? null : stringOf(record.parentId);
    return { ...contentOf(record), node: id ? { id, parent } : undefined };
  },
};
