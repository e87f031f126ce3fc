import {
  type Fields,
  fieldsOf,
  integerOf,
  stringOf,
  textOf,
} from "../../../runner-image/hosts/fields.ts";
import type { AgentEvent } from "../../../runner-image/protocol/events.ts";
import { Excerpt } from "../../../runner-image/protocol/excerpt.ts";
import { parseBoundedLine } from "../../../runner-image/protocol/lines.ts";
import type { Usage } from "../../gateway/usage.ts";
import { type Reading, type SessionFormat, settingsOf, usageFrom } from "./format.ts";

const kinds = new Map<string, Extract<AgentEvent, { type: "tool-call" }>["kind"]>([
  ["exec_command", "shell"],
  ["shell", "shell"],
  ["shell_command", "shell"],
  ["apply_patch", "edit"],
  ["spawn_agent", "delegate"],
]);

function countsOf(value: unknown): Record<keyof Usage, unknown> {
  const usage = fieldsOf(value);
  return {
    input: usage.input_tokens,
    cacheRead: usage.cached_input_tokens,
    cacheWrite: usage.cache_write_input_tokens,
    output: usage.output_tokens,
  };
}

/** Codex counts cached tokens in its input. */
function usageOf(value: unknown): Usage | undefined {
  const usage = usageFrom(countsOf(value));
  if (!usage) return undefined;
  return { ...usage, input: Math.max(0, usage.input - usage.cacheRead - usage.cacheWrite) };
}

/** A repeated count, and a fork's copy of its parent's, have a new time but the same totals. */
function totalsId(totals: unknown): string {
  return JSON.stringify(Object.values(countsOf(totals)).map((count) => count ?? 0));
}

function toolCallOf(item: Fields): AgentEvent {
  const tool = stringOf(item.name);
  const input = item.input
    ? { input: item.input }
    : fieldsOf(parseBoundedLine(stringOf(item.arguments)));
  const words = [input.cmd ?? input.command].flat();
  const command = words.map(stringOf).join(" ") || undefined;
  const kind = kinds.get(tool) ?? "other";
  return { type: "tool-call", id: stringOf(item.call_id), tool, kind, input, command };
}

function toolResultOf(item: Fields): AgentEvent {
  const text = textOf(item.output);
  const [header = ""] = text.split(/^Output:$/m, 1);
  const code = /^(?:Exit code:|Process exited with code) (\d+)$/m.exec(header)?.[1];
  const exitCode = code === undefined ? undefined : Number(code);
  const result = { id: stringOf(item.call_id), exitCode, ...new Excerpt().add(text).fields };
  return { type: "tool-result", outcome: exitCode ? "error" : "ok", ...result };
}

function fromItem(item: Fields): Reading {
  const type = stringOf(item.type);
  if (/^(function|custom_tool)_call$/.test(type)) {
    return { events: [toolCallOf(item)], awaitsUsage: true };
  }
  if (type.endsWith("_call_output")) return { events: [toolResultOf(item)] };
  if (type !== "message") return { unread: type };
  // The user's role also carries instructions and context, so requests are read from events.
  if (item.role !== "assistant") return {};
  return { events: [{ type: "message", text: textOf(item.content) }], awaitsUsage: true };
}

function fromEvent(event: Fields): Reading {
  const item = fieldsOf(event.item);
  if (event.type === "user_message" || item.type === "UserMessage") {
    return { events: [{ type: "request", text: stringOf(event.message) || textOf(item.content) }] };
  }
  if (event.type === "thread_rolled_back") {
    return { rewinds: Math.max(0, integerOf(event.num_turns) ?? 0) };
  }
  return { unread: stringOf(event.type) };
}

export const codexFormat: SessionFormat = {
  host: "codex",
  recognises: (record) => record.type === "session_meta",
  reader() {
    let model = "";
    let hasUsageRecords = false;
    return (record) => {
      const payload = fieldsOf(record.payload);
      if (payload.type === "token_count") {
        const { total_token_usage: totals, last_token_usage: last } = fieldsOf(payload.info);
        if (hasUsageRecords || !last) return {};
        return { call: { id: totalsId(totals), model, usage: usageOf(last) } };
      }
      switch (record.type) {
        case "session_meta":
          return { commit: stringOf(fieldsOf(payload.git).commit_hash) };
        case "turn_context":
          model = stringOf(payload.model);
          return { events: settingsOf(model, stringOf(payload.effort)) };
        case "token_usage_record": {
          hasUsageRecords = true;
          const alias = totalsId(payload.thread_token_usage);
          const id = stringOf(payload.response_id) || alias;
          const usage = usageOf(payload.usage);
          return { call: { id, alias, model: stringOf(payload.model) || model, usage } };
        }
        case "compacted":
          return { events: [{ type: "compaction", summary: stringOf(payload.message) }] };
        case "response_item":
          return fromItem(payload);
        case "event_msg":
          return fromEvent(payload);
        default:
          return { unread: stringOf(record.type) };
      }
    };
  },
};
