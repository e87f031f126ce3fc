import { type Command, Option } from "commander";
import { positiveInteger, repeatable, share } from "./options.ts";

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
    new Option("--threshold <score>", "the score that each case must reach").argParser(share),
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

function formatOptions(): Option[] {
  return [...ownOptions(), ...alwaysOn.map((flag) => new Option(flag).hideHelp())];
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
