import type { Command } from "commander";
import type { PlanOptions } from "../../plan/plan-command.ts";
import { nonNegativeNumber, positiveInteger, storeOption } from "../options.ts";
import { addSuiteOptions } from "../suite-options.ts";

export function addSuiteCommands(program: Command): void {
  const plan = program
    .command("plan")
    .description("Load and freeze a suite, and show what a run would do")
    .argument("<path>", "a sweep.yaml, its folder, or another tool's suite")
    .option("--json", "print the plan as JSON")
    .option("--budget <usd>", "in place of the suite's cap", nonNegativeNumber)
    .option("--concurrency <count>", "sessions at once, for the estimate", positiveInteger, 4)
    .addOption(storeOption());
  addSuiteOptions(plan).action(async (path: string, options: PlanOptions) => {
    const { planCommand } = await import("../../plan/plan-command.ts");
    await planCommand(path, options);
  });
}
