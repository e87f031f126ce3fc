import type { z } from "zod";
import type { Evidence } from "./evidence.ts";
import type { Grade } from "./verdict.ts";

/** What a check can ask of the scoring pass. */
export interface GradingTools {
  /** The frozen files that one of the check's `paths` options names. */
  input(option: string): Promise<Map<string, Buffer>>;
}

export interface CheckType<Options = unknown> {
  type: string;
  /** Raise it when a change can alter a verdict, so that stored sessions are graded again. */
  version: number;
  /** The keys that a case writes beside `name`, `type`, `axis`, `weight` and `critical`. */
  options: z.ZodType<Options>;
  /** The options that name a file or folder beside the case, which planning freezes. */
  paths?: string[];
  /** The programs whose runs the session must record for this check. */
  watch?(options: Options): string[];
  grade(evidence: Evidence, options: Options, tools: GradingTools): Grade | Promise<Grade>;
}
