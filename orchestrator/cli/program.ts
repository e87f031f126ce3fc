import { Command } from "commander";
import { productVersion } from "../package-root.ts";
import { addAnalysisCommands } from "./commands/analysis.ts";
import { addFleetCommands } from "./commands/fleet.ts";
import { addLearningCommands } from "./commands/learning.ts";
import { addRunCommands } from "./commands/run.ts";
import { addScoreCommands } from "./commands/score.ts";
import { addSetupCommands } from "./commands/setup.ts";
import { addSuiteCommands } from "./commands/suite.ts";
import { addViewerCommands } from "./commands/viewer.ts";

// Command files only declare flags, and import their work when it runs, so that --help stays quick.
export const program = new Command("sweepyard")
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
