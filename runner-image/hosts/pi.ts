import { Excerpt } from "../protocol/excerpt.ts";
import { parseLine } from "../protocol/lines.ts";
import { type Fields, fieldsOf, integerOf, overlay, stringOf, textOf } from "./fields.ts";
import {
  type Host,
  patienceMs,
  type Reader,
  type Reading,
  standInKey,
  streamRetries,
  type ToolCall,
} from "./host.ts";

const kinds = new Map<string, ToolCall["kind"]>([
  ["bash", "shell"],
  ["read", "read"],
  ["grep", "read"],
  ["find", "read"],
  ["ls", "read"],
  ["edit", "edit"],
  ["write", "edit"],
]);

function callOf(record: Fields): ToolCall {
  const tool = stringOf(record.toolName);
  const input = fieldsOf(record.args);
  const path = stringOf(input.path);
  return {
    type: "tool-call",
    id: stringOf(record.toolCallId),
    tool,
    kind: kinds.get(tool) ?? "other",
    input,
    ...(tool === "bash" && { command: stringOf(input.command) }),
    ...(path && { paths: [path] }),
  };
}

function resultOf(record: Fields): Reading {
  const result = fieldsOf(record.result);
  const exitCode = integerOf(fieldsOf(result.structuredContent).exit_code);
  return {
    type: "tool-result",
    id: stringOf(record.toolCallId),
    outcome: record.isError || exitCode ? "error" : "ok",
    exitCode,
    ...new Excerpt().add(textOf(result.content)).fields,
  };
}

/** Reads `--mode json`. pi exits with 0 after a failure, so only its last message tells. */
function reader(): Reader {
  let error: string | undefined;

  function fromAssistant(message: Fields): Reading[] {
    const failed = message.stopReason === "error" && message.rawStopReason !== "refusal";
    error = failed ? stringOf(message.errorMessage) : undefined;
    if (error) return [{ type: "notice", level: "error", text: error }];
    const text = textOf(message.content);
    return text ? [{ type: "message", text }] : [];
  }

  return (value) => {
    const record = fieldsOf(value);
    const message = fieldsOf(record.message);
    switch (record.type) {
      case "session":
        return [{ type: "session", id: stringOf(record.id) }];
      case "tool_execution_start":
        return [callOf(record)];
      case "tool_execution_end":
        return [resultOf(record)];
      case "message_end":
        return message.role === "assistant" ? fromAssistant(message) : [];
      case "agent_settled":
        return [{ type: "end", error }];
      default:
        return [];
    }
  };
}

export const pi: Host = {
  instructions: ".pi/agent/AGENTS.md",
  skills: { home: ".agents/skills", workspace: ".agents/skills" },
  plugins: false,
  efforts: ["off", "minimal", "low", "medium", "high", "xhigh", "max"],
  cli: {
    program: "pi",
    transcripts: ".pi/agent/sessions",
    configure: ({ agent, bridgeUrl }, read) => {
      const { model, maxOutputTokens: maxTokens } = agent;
      const modelOverrides = maxTokens && { [model]: { maxTokens } };
      const baseUrl = agent.provider === "openai" ? `${bridgeUrl}/v1` : bridgeUrl;
      const settings = {
        ".pi/agent/settings.json": {
          cacheWarming: "off",
          httpIdleTimeoutMs: 0,
          retry: {
            maxRetries: streamRetries,
            baseDelayMs: 250,
            provider: { maxRetries: 0, timeoutMs: patienceMs },
          },
        },
        ".pi/agent/models.json": {
          providers: { [String(agent.provider)]: { baseUrl, modelOverrides } },
        },
      };
      const files = Object.entries(settings).map(([path, ours]) => [
        path,
        JSON.stringify(overlay(parseLine(read(path) ?? ""), ours)),
      ]);
      const key = agent.provider === "openai" ? "OPENAI_API_KEY" : "ANTHROPIC_API_KEY";
      return { files: Object.fromEntries(files), env: { [key]: standInKey } };
    },
    args: ({ agent, system }, resumed) => [
      // Without --approve it ignores the workspace's skills.
      ...["--print", "--mode", "json", "--offline", "--approve"],
      ...["--model", `${agent.provider}/${agent.model}`],
      ...(agent.effort ? ["--thinking", agent.effort] : []),
      ...(system ? ["--append-system-prompt", system] : []),
      ...(resumed ? ["--session-id", resumed] : []),
    ],
    reader,
  },
};
