import type { Command } from "commander";
import type { CheckOptions } from "../../scoring/check-command.ts";
import type { ScoreOptions } from "../../scoring/score-command.ts";
import { addBudgetOptions, concurrencyOption } from "../launch-options.ts";
import { imageOption, redisOption, sandboxOption, storeOption } from "../options.ts";
import { addSuiteOptions } from "../suite-options.ts";

export function addScoreCommands(program: Command): void {
  const check = program
    .command("check")
    .description("lint a suite, and prove on its scripts that each check can pass and fail")
    .argument("<path>", "a sweep.yaml, its folder, or another tool's suite")
    .option("--json", "print the findings as JSON")
    .addOption(concurrencyOption("scripts at once"))
    .addOption(sandboxOption())
    .addOption(imageOption())
    // Nothing is stored, but a script can pass every command the same flags.
    .addOption(storeOption().hideHelp());
  addSuiteOptions(check).action(async (path: string, options: CheckOptions) => {
    const { checkCommand } = await import("../../scoring/check-command.ts");
    await checkCommand(path, options);
  });

  const score = program
    .command("score")
    .description("grade a sweep's stored evidence, running no session")
    .argument("<id>", "the sweep")
    .argument("[path]", "a suite whose current checks come into force")
    .addOption(concurrencyOption("containers and judges at once"))
    .option("--live-judge", "pay a real judge, although the sessions are scripted")
    .option("--no-live-judge", "go back to the scripts' stand-in verdicts")
    .option("--force", "call judges although the sweep seems to be running elsewhere")
    .addOption(storeOption())
    .addOption(redisOption())
    .addOption(sandboxOption())
    .addOption(imageOption());
  addSuiteOptions(addBudgetOptions(score)).action(
    async (id: string, path: string | undefined, options: ScoreOptions) => {
      const { scoreCommand } = await import("../../scoring/score-command.ts");
      await scoreCommand(id, path, options);
    },
  );
}
