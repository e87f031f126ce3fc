import { type Command, Option } from "commander";
import { type FormatOptions, formatOptions } from "../suite/formats/flags.ts";
import { positiveInteger, repeatable } from "./options.ts";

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

/** The flags of every command that loads a suite. */
export function addSuiteOptions(command: Command): Command {
  command
    .option("--model <host:model>", "run this model, or one of the suite's by name", repeatable)
    .option("--case <glob>", "only the cases whose id matches (repeatable)", repeatable)
    .option("--tag <tag>", "only the cases with this tag (repeatable)", repeatable)
    .option("--arm <name>", "only this arm (repeatable)", repeatable)
    .option("--reps <count>", "sessions for each case, arm and model", positiveInteger)
    .addOption(
      new Option("--runs <count>", "as --reps").argParser(positiveInteger).conflicts("reps"),
    )
    .addOption(new Option("--split <split>", "only this split").choices(["public", "holdout"]))
    .option("--judge-model <model>", "the model for judge checks that name none")
    .option("--holdout <location>", "the folder or s3://bucket/prefix of the private cases")
    .option("--allow-read <folder>", "let the suite read this folder too (repeatable)", repeatable)
    .option("--allow-host <host>", "let every session reach this host (repeatable)", repeatable);
  for (const option of formatOptions()) command.addOption(option.helpGroup("Other tools' suites:"));
  return command;
}
