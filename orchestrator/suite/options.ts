import type { FormatOptions } from "./formats/flags.ts";

export interface SuiteOptions extends FormatOptions {
  /** Each is `HOST:MODEL`, or the name of one of the suite's models. */
  model?: string[];
  case?: string[];
  tag?: string[];
  arm?: string[];
  reps?: number;
  /** Another tool's name for `reps`. */
  runs?: number;
  split?: "public" | "holdout";
  judgeModel?: string;
  holdout?: string;
  allowRead?: string[];
  allowHost?: string[];
}
