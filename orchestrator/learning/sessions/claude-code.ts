import { claudeCode } from "../../../runner-image/hosts/claude-code.ts";
import { type Fields, fieldsOf, stringOf, textOf } from "../../../runner-image/hosts/fields.ts";
import type { Usage } from "../../gateway/usage.ts";
import {
  agentEvents,
  type Happening,
  type Reading,
  type SessionFormat,
  settingsOf,
  totalUsage,
  usageFrom,
} from "./format.ts";

/** The CLI stores these as the user's messages, although the user did not ask them of the model. */
const ownMessage =
  /^(<(command-(name|message)|local-command-\w+|bash-\w+|task-notification|system-reminder)>|\[Request interrupted)/;

function callOf(record: Fields): Reading["call"] {
  const message = fieldsOf(record.message);
  const usage = fieldsOf(message.usage);
  return {
    // Each block of an answer is a record of its own, and repeats the answer's usage.
    id: stringOf(message.id) || stringOf(record.uuid),
    model: stringOf(message.model),
    usage: usageFrom({
      input: usage.input_tokens,
      cacheRead: usage.cache_read_input_tokens,
      cacheWrite: usage.cache_creation_input_tokens,
      output: usage.output_tokens,
    }),
  };
}

function hostUsageOf(record: Fields): Usage | undefined {
  const usages = Object.values(fieldsOf(record.modelUsage))
    .map(fieldsOf)
    .map((model) =>
      usageFrom({
        input: model.inputTokens,
        cacheRead: model.cacheReadInputTokens,
        cacheWrite: model.cacheCreationInputTokens,
        output: model.outputTokens,
      }),
    );
  return usages.includes(undefined) ? undefined : totalUsage(usages);
}

function fromUser(record: Fields): Happening[] {
  const text = textOf(fieldsOf(record.message).content);
  if (record.isCompactSummary) return [{ type: "compaction", summary: text }];
  if (!text || record.isMeta) return [];
  return [
    ownMessage.test(text) ? { type: "notice", level: "info", text } : { type: "request", text },
  ];
}

export const claudeCodeFormat: SessionFormat = {
  host: "claude-code",
  recognises: (record) => "parentUuid" in record && "uuid" in record,
  forksAtRequests: true,
  reader() {
    const stream = claudeCode.cli?.reader(1);
    const contentOf = (record: Fields): Reading => {
      const events = agentEvents(stream?.(record) ?? []);
      if (record.type === "user") return { events: events.length > 0 ? events : fromUser(record) };
      if (record.type === "cost-state") return { hostUsage: hostUsageOf(record) };
      if (record.type !== "assistant") return { unread: stringOf(record.type) };
      const call = callOf(record);
      if (!call || call.model === "<synthetic>") return { events };
      return { call, events: [...settingsOf(call.model, stringOf(record.effort)), ...events] };
    };
    return (record) => {
      const id = stringOf(record.uuid);
      // A compaction starts a new tree, which continues the old one.
      const isRoot = record.parentUuid === null && record.subtype !== "compact_boundary";
      const parent = isRoot ? null : stringOf(record.parentUuid ?? record.logicalParentUuid);
      const delegated = record.isSidechain === true;
      return { ...contentOf(record), delegated, node: id ? { id, parent } : undefined };
    };
  },
};
