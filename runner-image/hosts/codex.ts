import { parse, stringify } from "smol-toml";
import { Excerpt } from "../protocol/excerpt.ts";
import { type Fields, fieldsOf, integerOf, listOf, overlay, stringOf, textOf } from "./fields.ts";
import type { ToolCall } from "./host.ts";
import {
  type Host,
  patienceMs,
  type Reader,
  type Reading,
  standInKey,
  streamRetries,
} from "./host.ts";

type Call = Omit<ToolCall, "type" | "id">;

/** Codex reports the whole shell invocation, where the other hosts report the script alone. */
function scriptOf(command: string): string {
  const word = /^\S*sh -l?c (.*)$/s.exec(command)?.[1];
  const unquote = (_: string, single?: string, double?: string, escaped?: string) =>
    single ?? double?.replace(/\\([\\"$`])/g, "$1") ?? escaped ?? "";
  return word?.replace(/'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs, unquote) ?? command;
}

function callOf(item: Fields): Call | undefined {
  if (item.type === "command_execution") {
    const command = scriptOf(stringOf(item.command));
    return { tool: "exec_command", kind: "shell", input: { cmd: command }, command };
  }
  if (item.type === "file_change") {
    const paths = listOf(item.changes).map((change) => stringOf(change.path));
    return { tool: "apply_patch", kind: "edit", input: { changes: item.changes }, paths };
  }
  if (item.type === "mcp_tool_call") {
    const tool = `mcp__${stringOf(item.server)}__${stringOf(item.tool)}`;
    return { tool, kind: "other", input: fieldsOf(item.arguments) };
  }
  if (item.type === "collab_tool_call") {
    return { tool: stringOf(item.tool), kind: "delegate", input: { prompt: item.prompt } };
  }
  if (item.type === "web_search")
    return { tool: "web_search", kind: "other", input: { query: item.query } };
  if (item.type === "todo_list")
    return { tool: "update_plan", kind: "other", input: { items: item.items } };
  return undefined;
}

function resultOf(id: string, item: Fields): Reading {
  const failure = item.status === "declined" ? "refused" : "error";
  const outcome = (item.status ?? "completed") === "completed" ? "ok" : failure;
  const text =
    stringOf(item.aggregated_output) ||
    textOf(fieldsOf(item.result).content) ||
    stringOf(fieldsOf(item.error).message);
  const exitCode = integerOf(item.exit_code);
  return { type: "tool-result", id, outcome, exitCode, ...new Excerpt().add(text).fields };
}

/** Reads `codex exec --json`. */
function reader(turn: number): Reader {
  const open = new Set<string>();

  function fromItem(item: Fields, completed: boolean): Reading[] {
    if (completed && item.type === "agent_message")
      return [{ type: "message", text: stringOf(item.text) }];
    if (item.type === "error")
      return [{ type: "notice", level: "info", text: stringOf(item.message) }];
    const call = callOf(item);
    if (!call) return [];
    // Its ids start again in each turn.
    const id = `${turn}-${stringOf(item.id)}`;
    const start: Reading[] = open.has(id) ? [] : [{ type: "tool-call", id, ...call }];
    if (completed) open.delete(id);
    else open.add(id);
    return completed ? [...start, resultOf(id, item)] : start;
  }

  return (value) => {
    const record = fieldsOf(value);
    switch (record.type) {
      case "thread.started":
        return [{ type: "session", id: stringOf(record.thread_id) }];
      case "item.started":
      case "item.completed":
        return fromItem(fieldsOf(record.item), record.type === "item.completed");
      case "error":
        return [{ type: "notice", level: "error", text: stringOf(record.message) }];
      case "turn.completed":
        return [{ type: "end" }];
      case "turn.failed":
        return [{ type: "end", error: stringOf(fieldsOf(record.error).message) }];
      default:
        return [];
    }
  };
}

export const codex: Host = {
  instructions: ".codex/AGENTS.md",
  skills: { home: ".agents/skills", workspace: ".agents/skills" },
  plugins: false,
  efforts: ["none", "minimal", "low", "medium", "high", "xhigh", "max"],
  cli: {
    program: "codex",
    transcripts: ".codex/sessions",
    configure: ({ agent, system, bridgeUrl }, read) => {
      const settings = {
        model_provider: "gateway",
        model_reasoning_effort: agent.effort,
        developer_instructions: system || undefined,
        approval_policy: "never",
        // Its own sandbox needs namespaces that the container does not grant.
        sandbox_mode: "danger-full-access",
        web_search: "disabled",
        check_for_update_on_startup: false,
        // A login shell resets PATH, and would skip the shims of watched programs.
        allow_login_shell: false,
        analytics: { enabled: false },
        feedback: { enabled: false },
        features: { plugins: false, apps: false, omit_skill_descriptions: false },
        // The built-in provider tries a websocket first.
        model_providers: {
          gateway: {
            name: "gateway",
            base_url: `${bridgeUrl}/v1`,
            env_key: "OPENAI_API_KEY",
            wire_api: "responses",
            request_max_retries: 0,
            stream_max_retries: streamRetries,
            stream_idle_timeout_ms: patienceMs,
          },
        },
      };
      const path = ".codex/config.toml";
      const config = stringify(overlay(parse(read(path) ?? ""), settings));
      return { files: { [path]: config }, env: { OPENAI_API_KEY: standInKey } };
    },
    args: ({ agent }, resumed) => [
      ...["exec", "--json", "--skip-git-repo-check", "--model", agent.model],
      ...(resumed ? ["resume", resumed] : []),
      "-",
    ],
    reader,
  },
};
