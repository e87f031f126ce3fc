#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { exitCodes, SweepyardError } from "../errors.ts";
import { productVersion } from "../package-root.ts";
import { tell } from "../terminal.ts";
import { addAnalysisCommands } from "./commands/analysis.ts";
import { addFleetCommands } from "./commands/fleet.ts";
import { addLearningCommands } from "./commands/learning.ts";
import { addRunCommands } from "./commands/run.ts";
import { addScoreCommands } from "./commands/score.ts";
import { addSetupCommands } from "./commands/setup.ts";
import { addSuiteCommands } from "./commands/suite.ts";
import { addViewerCommands } from "./commands/viewer.ts";

// Command files only declare flags, and import their work when it runs, so that --help stays quick.
const program = new Command("sweepyard")
  .description("Find out whether a skill, instructions, a plugin or a model makes an agent better.")
  .version(productVersion)
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .showHelpAfterError("(--help lists the arguments and options.)")
  .addHelpText("after", "\nStart with `sweepyard demo`, or `sweepyard init my-suite`.")
  .exitOverride();

addSetupCommands(program.commandsGroup("Set up:"));
addSuiteCommands(program.commandsGroup("Write a suite:"));
addRunCommands(program.commandsGroup("Run:"));
addScoreCommands(program.commandsGroup("Grade:"));
addFleetCommands(program.commandsGroup("Operate:"));
addAnalysisCommands(program.commandsGroup("Read:"));
addViewerCommands(program);
addLearningCommands(program.commandsGroup("Learn and adopt:"));

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});
// Ctrl-C also ends a `tee` that reads the log. The paid sessions under way must still finish.
process.stderr.on("error", () => {});

// Exit code 1 means that a gate failed, which a crash must never be taken for.
process.on("uncaughtException", (error) => {
  tell(`sweepyard: ${error instanceof Error ? error.stack : error}`);
  process.exit(exitCodes.incomplete);
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? exitCodes.done : exitCodes.badInput;
  } else if (error instanceof SweepyardError) {
    tell(`sweepyard: ${error.message}`);
    process.exitCode = error.exitCode;
  } else {
    throw error;
  }
}
