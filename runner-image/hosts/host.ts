import type { AgentEvent } from "../protocol/events.ts";
import type { SessionRequest } from "../protocol/request.ts";

export type ToolCall = Extract<AgentEvent, { type: "tool-call" }>;
export type ToolResult = Extract<AgentEvent, { type: "tool-result" }>;

/** What one record of a host's stream says. */
export type Reading =
  | AgentEvent
  | { type: "session"; id: string }
  /** The turn is over. Without `reply`, the last message is the reply. */
  | { type: "end"; reply?: string; error?: string };

/** Reads one turn's records, in order. */
export type Reader = (record: unknown) => Reading[];

export interface CliContext extends Pick<SessionRequest, "agent" | "stage" | "guidance"> {
  /** Added to the system prompt. */
  system: string;
  /** The MCP servers, by name. */
  mcpUrls: Record<string, string>;
  /** Where model requests go. */
  bridgeUrl: string;
  pluginDirs: string[];
}

export interface Cli {
  program: string;
  /** The folder in the home that holds its session files. */
  transcripts: string;
  /** Where in the home it can resume a transcript, if it can. */
  historyDir?(workspace: string): string;
  /** `files` go in the home. `read` gives what an arm has put there. */
  configure(
    context: CliContext,
    read: (path: string) => string | undefined,
  ): { files: Record<string, string>; env: Record<string, string> };
  /** The request arrives on standard input. */
  args(context: CliContext, resumedSession: string | undefined): string[];
  reader(turn: number): Reader;
}

export interface Host {
  /** A file in the home. */
  instructions: string;
  skills: { home: string; workspace: string };
  /** Whether it loads a plugin whole. Otherwise it gets the plugin's skills. */
  plugins: boolean;
  /** Whether it takes a stage's `grants`, `history` and `mocks`. */
  stageSettings?: boolean;
  /** The efforts that it takes, where it checks them itself. */
  efforts?: string[];
  cli?: Cli;
}

/** The gateway holds the real key, and ignores this one. */
export const standInKey = "sweepyard-stand-in";

/** The gateway may hold a request for hours. This is about the longest that a timer can wait. */
export const patienceMs = 2_000_000_000;

/** The gateway retries a request until its first content. Only a CLI can retry a stream cut later. */
export const streamRetries = 2;
