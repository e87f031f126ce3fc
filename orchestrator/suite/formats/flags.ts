import { InvalidArgumentError, Option } from "commander";
import { nonNegativeNumber, repeatable } from "../../cli/options.ts";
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

function fraction(text: string): number {
  const value = nonNegativeNumber(text);
  if (value > 1) throw new InvalidArgumentError("Give a number from 0 to 1.");
  return value;
}

function ownOptions(): Option[] {
  return [
    new Option("--ablation <mode>", "run the plugin or skill alone, or beside a bare arm").choices([
      "none",
      "with-without",
    ]),
    new Option(
      "--allow-tools <tools...>",
      "grant tools in a plugin's suite, such as Bash or Write",
    ),
    new Option("--disallow-tools <tools...>", "keep tools from the agent in a plugin's suite"),
    new Option("--threshold <score>", "the score that each case must reach").argParser(fraction),
    new Option("--eval-dir <folder>", "where a plugin keeps its cases (default: evals)"),
    new Option("--output-dir <folder>", "where to write a plugin's aggregate-result.json"),
    new Option("--skill <folder>", "the skill under test (default: the one that holds the suite)"),
    new Option("--prompt-only <sentence>", "add an arm that gets this in place of the skill"),
    new Option("--skill-mode <mode>", "`force` puts the skill in the system prompt").choices([
      "green",
      "force",
    ]),
    new Option("--allow-env <name>", "let the suite read this variable (repeatable)").argParser(
      repeatable,
    ),
  ];
}

/** Each is how Sweepyard always works, so a script that passes it loses nothing. */
const alwaysOn = ["--scaffold", "--trust-plugin", "--no-publish", "--keep-temp"];

export function formatOptions(): Option[] {
  return [...ownOptions(), ...alwaysOn.map((flag) => new Option(flag).hideHelp())];
}

/** A flag that would do nothing is refused, as its user expects something of it. */
export function requireFlagsApply(
  options: FormatOptions,
  taken: FormatFlag[],
  origin: string,
): void {
  for (const option of ownOptions()) {
    const flag = option.attributeName() as FormatFlag;
    if (options[flag] === undefined || taken.includes(flag)) continue;
    throw new InputError(`${option.long} does not apply to a suite in the ${origin} format.`);
  }
}
