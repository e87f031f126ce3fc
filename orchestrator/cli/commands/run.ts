import type { Command } from "commander";
import { addBudgetOptions, concurrencyOption, spoolOption } from "../launch-options.ts";
import { imageOption, redisOption, sandboxOption, storeOption } from "../options.ts";
import { addSuiteOptions } from "../suite-options.ts";

function addLaunchOptions(command: Command): Command {
  return addBudgetOptions(command)
    .addOption(concurrencyOption("sessions at once, when there is no Redis"))
    .option("--no-score", "store the sessions, and leave grading to `score`")
    .option("--detach", "hand the sweep to the workers, print its id and return")
    .addOption(storeOption())
    .addOption(redisOption())
    .addOption(imageOption())
    .addOption(spoolOption());
}

export function addRunCommands(program: Command): void {
  const run = program
    .command("run")
    .summary("run a suite, score it and print the report")
    .argument("<path>", "a sweep.yaml, its folder, or another tool's suite")
    .option("--id <id>", "the sweep's id (default: its name and the time)")
    .option("--rehearse", "have a scripted model play the cases' scripts through the real hosts")
    .option("--reuse <id>", "take over that sweep's sessions whose inputs are the same")
    .option("--hypothesis <name>", "freeze this stated hypothesis into the sweep")
    .option(
      "--json [file]",
      "a plugin suite's aggregate result, on standard output or in this file",
    )
    .addOption(sandboxOption());
  addLaunchOptions(addSuiteOptions(run)).action(async (path, options) => {
    const { runCommand } = await import("../launching.ts");
    await runCommand(path, options);
  });

  const resume = program
    .command("resume")
    .summary("run only what a sweep still lacks")
    .argument("<id>")
    .option("--any-image", "let in workers whose image differs from that of the sessions so far")
    .option("--force", "resume although the sweep's record says that it runs elsewhere")
    .addOption(sandboxOption().default(undefined));
  addLaunchOptions(resume).action(async (id, options) => {
    const { resumeCommand } = await import("../launching.ts");
    await resumeCommand(id, options);
  });
}
