import { InputError } from "../../errors.ts";

/** The flags that only other tools' suites take. */
export interface FormatOptions {
  ablation?: "none" | "with-without";
  allowTools?: string[];
  disallowTools?: string[];
  threshold?: number;
  evalDir?: string;
  outputDir?: string;
  skill?: string;
  promptOnly?: string;
  skillMode?: "green" | "force";
  allowEnv?: string[];
}
export type FormatFlag = keyof FormatOptions;

const flags: Record<FormatFlag, string> = {
  ablation: "--ablation",
  allowTools: "--allow-tools",
  disallowTools: "--disallow-tools",
  threshold: "--threshold",
  evalDir: "--eval-dir",
  outputDir: "--output-dir",
  skill: "--skill",
  promptOnly: "--prompt-only",
  skillMode: "--skill-mode",
  allowEnv: "--allow-env",
};

/** A flag that would do nothing is refused, as its user expects something of it. */
export function requireFlagsApply(
  options: FormatOptions,
  taken: FormatFlag[],
  origin: string,
): void {
  for (const [flag, written] of Object.entries(flags) as [FormatFlag, string][]) {
    if (options[flag] === undefined || taken.includes(flag)) continue;
    throw new InputError(`${written} does not apply to a suite in the ${origin} format.`);
  }
}
