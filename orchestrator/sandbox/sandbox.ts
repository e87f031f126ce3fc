import type { IncomingMessage, ServerResponse } from "node:http";
import type { Http2ServerRequest, Http2ServerResponse } from "node:http2";
import type * as z from "zod";
import type { Outcome } from "../../runner-image/protocol/outcome.ts";
import type { commandResultSchema } from "../../runner-image/protocol/report.ts";
import type { SessionRequest, Stage } from "../../runner-image/protocol/request.ts";
import type { SandboxKind } from "../settings.ts";
import type { Blobs } from "../store/blobs.ts";

/** A sandbox's way to a model: `/v1/messages`, `/v1/responses` and their like. */
export interface ModelRoute {
  handle(
    request: Http2ServerRequest | IncomingMessage,
    response: Http2ServerResponse | ServerResponse,
  ): void;
  /** The time so far spent waiting on a budget, a limit or a retry. It is not the agent's. */
  waitedMs(): number;
}

export interface Run {
  blobs: Blobs;
  /** Put on the container: `sweepyard.sweep` and `sweepyard.worker`. */
  labels: Record<string, string>;
  /** Stops the work. A session's evidence is still collected. */
  signal: AbortSignal;
}

export interface SessionRun extends Run {
  request: SessionRequest;
  model?: ModelRoute;
  /** Where the evidence is written, as a gzipped tar of `evidenceMembers`. */
  evidenceFile: string;
  /** Called once the agent has stopped, for members that the worker adds to the evidence. */
  extraMembers(): Promise<Record<string, string>>;
}

export interface SessionResult {
  outcome: Outcome;
  evidence: { sha256: string; bytes: number };
  /** The GitHub operations that it called and that the offline GitHub lacks. */
  gaps: string[];
  /** The id of the image that it ran in. */
  image: string | null;
}

/** A command in a fresh sandbox, on the workspace that a session left. */
export interface CommandRun extends Run {
  stage: Stage;
  evidence: Buffer;
  /** Workspace paths to put back as the agent first saw them. */
  revert?: string[];
  /** Trees laid on top, at a path that is absolute or relative to the workspace. */
  overlays: { path: string; tree: string }[];
  /** Run with bash in the workspace. `SWEEPYARD_EVIDENCE` names the unpacked evidence. */
  command: string;
  env?: Record<string, string>;
  timeoutMs: number;
  /** Small files to read back afterwards. */
  collect?: string[];
}

export type CommandResult = z.infer<typeof commandResultSchema>;

export interface SandboxIdentity {
  kind: SandboxKind;
  /** Equal for images built from the same release, on whichever machine. */
  runner: string;
  /** The runner image, under Docker. */
  image: { name: string; id: string } | null;
  /** By program: `claude-code`, `codex`, `pi` and the rest. */
  versions: Record<string, string>;
}

export interface Sandbox {
  identity: SandboxIdentity;
  /** Throws only when nothing ran. Once the agent has started, a fault is an outcome. */
  runSession(run: SessionRun): Promise<SessionResult>;
  runCommand(run: CommandRun): Promise<CommandResult>;
  /** Throws a `ServiceError` when the engine does not answer. */
  ping(): Promise<void>;
  /** Removes the containers, in any state, whose labels `isOrphan` accepts, and counts them. */
  reap(isOrphan: (labels: Record<string, string>) => boolean | Promise<boolean>): Promise<number>;
  close(): Promise<void>;
}
