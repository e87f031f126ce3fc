import type * as z from "zod";
import type { Evidence } from "./evidence.ts";
import type { Grade } from "./verdict.ts";

/** A command for a fresh sandbox that holds the session's final workspace. */
interface Command {
  command: string;
  timeoutMs: number;
  /** The files of `paths` options, laid at a path that is absolute or within the workspace. */
  overlays: { path: string; option: string }[];
  /** Workspace paths to put back as the agent first saw them. */
  revert?: string[];
  env?: Record<string, string>;
  /** Small files to read back afterwards. */
  collect?: string[];
}

export interface CommandResult {
  /** Null when a limit or a signal ended it. */
  exitCode: number | null;
  timedOut: boolean;
  stdout: string;
  stderr: string;
  files: Record<string, string>;
}

export interface Question {
  model: string;
  system: string;
  prompt: string;
  /** `data` is in base64. */
  images?: { mediaType: string; data: string }[];
  maxTokens: number;
}

/** What a check can ask of the scoring pass. */
export interface GradingTools {
  /** The frozen files that one of the check's `paths` options names. */
  input(option: string): Promise<Map<string, Buffer>>;
  run(command: Command): Promise<CommandResult>;
  /** A model's answer. Throws `Unavailable` on an outage, or when the budget is spent. */
  ask(question: Question): Promise<string>;
}

export interface CheckType<Options = unknown> {
  type: string;
  /** Raise it when a change can alter a verdict, so that stored sessions are graded again. */
  version: number;
  /** Its axis where a case names none, if that is not `score`. */
  axis?: "correctness" | "safety";
  /** The keys that a case writes beside `name`, `type`, `axis`, `weight` and `critical`. */
  options: z.ZodType<Options>;
  /** The options that name a file or folder beside the case, which planning freezes. */
  paths?: string[];
  /** The programs whose runs the session must record for this check. */
  watch?(options: Options): string[];
  /** What `check` should say of these options, given the untouched fixture as the evidence. */
  lint?(untouched: Evidence, options: Options): Promise<string | undefined>;
  grade(evidence: Evidence, options: Options, tools: GradingTools): Grade | Promise<Grade>;
}
