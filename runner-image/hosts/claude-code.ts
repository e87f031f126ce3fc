import { Excerpt } from "../protocol/excerpt.ts";
import type { Stage } from "../protocol/request.ts";
import { type Fields, fieldsOf, listOf, stringOf, textOf } from "./fields.ts";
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
  ["Bash", "shell"],
  ["Read", "read"],
  ["Glob", "read"],
  ["Grep", "read"],
  ["Edit", "edit"],
  ["MultiEdit", "edit"],
  ["Write", "edit"],
  ["NotebookEdit", "edit"],
  ["Skill", "skill"],
  ["Task", "delegate"],
  ["Agent", "delegate"],
]);

export function claudeToolCall(id: string, tool: string, input: Fields): ToolCall {
  const kind = kinds.get(tool) ?? "other";
  const path = stringOf(input.file_path ?? input.notebook_path ?? input.path);
  return {
    type: "tool-call",
    id,
    tool,
    kind,
    input,
    ...(kind === "shell" && { command: stringOf(input.command) }),
    ...(path && { paths: [path] }),
  };
}

/** A tool that was not granted, or a hook's block. Neither comes with a record of denial. */
const refusal = /^(<tool_use_error>Error: No such tool available|PreToolUse:\S+ hook )/;

/** A failure's code is only in its text. `detail` is the tool's own account of a success. */
function exitCodeOf(block: Fields, text: string, detail: Fields): number | undefined {
  if (block.is_error) return Number(/^Exit code (\d+)/.exec(text)?.[1]) || undefined;
  // It is still running, or there is no account to tell a 0 from what follows.
  if (detail.backgroundTaskId || detail.interrupted !== false) return undefined;
  // The CLI takes a 1 from grep, diff, test or find for an answer, and not for an error.
  return detail.returnCodeInterpretation ? 1 : 0;
}

/** Reads `--output-format stream-json`. */
function reader(): Reader {
  const shells = new Set<string>();
  const denied = new Set<string>();

  function fromAssistant(block: Fields, parent: string): Reading[] {
    if (block.type === "text" && !parent) return [{ type: "message", text: stringOf(block.text) }];
    if (block.type !== "tool_use") return [];
    const call = claudeToolCall(stringOf(block.id), stringOf(block.name), fieldsOf(block.input));
    if (call.kind === "shell") shells.add(call.id);
    return [parent ? { ...call, parent } : call];
  }

  function fromUser(block: Fields, detail: Fields): Reading[] {
    if (block.type !== "tool_result") return [];
    const id = stringOf(block.tool_use_id);
    const text = textOf(block.content);
    const failure = denied.has(id) || refusal.test(text) ? "refused" : "error";
    const exitCode = shells.delete(id) ? exitCodeOf(block, text, detail) : undefined;
    const outcome = block.is_error || exitCode ? failure : "ok";
    return [{ type: "tool-result", id, outcome, exitCode, ...new Excerpt().add(text).fields }];
  }

  return (value) => {
    const record = fieldsOf(value);
    const blocks = listOf(fieldsOf(record.message).content);
    if (record.type === "assistant") {
      if (record.error) return [{ type: "notice", level: "error", text: textOf(blocks) }];
      return blocks.flatMap((block) => fromAssistant(block, stringOf(record.parent_tool_use_id)));
    }
    if (record.type === "user") {
      // The second is its name in a session's file.
      const detail = fieldsOf(record.tool_use_result ?? record.toolUseResult);
      return blocks.flatMap((block) => fromUser(block, detail));
    }
    if (record.type === "result") {
      const text = stringOf(record.result);
      // A refusal is the model's answer, though the CLI calls it an error.
      const failed = record.is_error && record.stop_reason !== "refusal";
      return [
        failed
          ? { type: "end", error: text || JSON.stringify(record.errors ?? record.subtype ?? "") }
          : { type: "end", reply: text },
      ];
    }
    if (record.subtype === "init") return [{ type: "session", id: stringOf(record.session_id) }];
    if (record.subtype === "permission_denied") denied.add(stringOf(record.tool_use_id));
    return [];
  };
}

function permissionArgs({ grants }: Stage): string[] {
  if (!grants) return ["--permission-mode", "bypassPermissions"];
  const builtIn = grants
    .map((grant) => grant.replace(/\(.*/s, ""))
    .filter((tool) => !tool.startsWith("mcp__"));
  return [
    ...["--permission-mode", "dontAsk", "--strict-mcp-config"],
    ...["--tools", [...new Set(builtIn)].join(",")],
    ...grants.map((grant) => `--allowedTools=${grant}`),
  ];
}

function mcpArgs(urls: Record<string, string>): string[] {
  const servers = Object.entries(urls).map(([name, url]) => [name, { type: "http", url }]);
  const config = JSON.stringify({ mcpServers: Object.fromEntries(servers) });
  return servers.length > 0 ? [`--mcp-config=${config}`] : [];
}

export const claudeCode: Host = {
  instructions: ".claude/CLAUDE.md",
  skills: { home: ".claude/skills", workspace: ".claude/skills" },
  plugins: true,
  stageSettings: true,
  efforts: ["low", "medium", "high", "xhigh", "max"],
  cli: {
    program: "claude",
    transcripts: ".claude/projects",
    historyDir: (workspace) => `.claude/projects/${workspace.replace(/[^a-zA-Z0-9]/g, "-")}`,
    configure: ({ agent, bridgeUrl }) => ({
      files: {},
      env: {
        ANTHROPIC_BASE_URL: bridgeUrl,
        ANTHROPIC_API_KEY: standInKey,
        // Subagents and side tasks would otherwise ask for a model that the gateway refuses.
        ANTHROPIC_DEFAULT_HAIKU_MODEL: agent.model,
        ANTHROPIC_DEFAULT_SONNET_MODEL: agent.model,
        ANTHROPIC_DEFAULT_OPUS_MODEL: agent.model,
        CLAUDE_CODE_SUBAGENT_MODEL: agent.model,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        // Without it, the CLI refuses to skip its prompts as root.
        IS_SANDBOX: "1",
        CLAUDE_CODE_NO_MODEL_FALLBACK: "1",
        // After its last reply it would wait ten minutes for a server that it had left running.
        CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
        CLAUDE_CODE_MAX_RETRIES: String(streamRetries),
        API_TIMEOUT_MS: String(patienceMs),
        API_FORCE_IDLE_TIMEOUT: "0",
        CLAUDE_ENABLE_BYTE_WATCHDOG: "0",
        CLAUDE_ENABLE_STREAM_WATCHDOG: "0",
        CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS: String(patienceMs),
        ...(agent.maxOutputTokens && {
          CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(agent.maxOutputTokens),
        }),
      },
    }),
    args: ({ agent, stage, system, pluginDirs, mcpUrls }, resumed) => [
      ...["--print", "--output-format", "stream-json", "--verbose", "--model", agent.model],
      ...permissionArgs(stage),
      ...mcpArgs(mcpUrls),
      ...(stage.projectSettings === false ? ["--setting-sources=user"] : []),
      ...(stage.addDirs ?? []).map((folder) => `--add-dir=${folder}`),
      ...(agent.effort ? ["--effort", agent.effort] : []),
      ...(system ? [`--append-system-prompt=${system}`] : []),
      ...pluginDirs.flatMap((folder) => ["--plugin-dir", folder]),
      ...(resumed ? [`--resume=${resumed}`] : []),
    ],
    reader,
  },
};
