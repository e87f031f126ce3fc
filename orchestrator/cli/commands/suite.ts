import { type Command, Option } from "commander";
import type { AuditOptions } from "../../audit/audit-command.ts";
import type { PlanOptions } from "../../outlook/plan-command.ts";
import { addBudgetOptions } from "../launch-options.ts";
import {
  nonNegativeNumber,
  positiveInteger,
  redisOption,
  repeatable,
  storeOption,
} from "../options.ts";
import { addSuiteOptions } from "../suite-options.ts";

export function addSuiteCommands(program: Command): void {
  const plan = program
    .command("plan")
    .description("load and freeze a suite, and show what a run would do")
    .argument("<path>", "a sweep.yaml, its folder, or another tool's suite")
    .option("--json", "print the plan as JSON")
    .option("--reuse <id>", "say which cells would need a session, only grading, or nothing")
    .option("--hypothesis <name>", "with --reuse: the hypothesis that the run would name")
    .option("--budget <usd>", "in place of the suite's cap", nonNegativeNumber)
    .option("--concurrency <count>", "sessions at once, for the estimate", positiveInteger, 4)
    .addOption(storeOption());
  addSuiteOptions(plan).action(async (path: string, options: PlanOptions) => {
    const { planCommand } = await import("../../outlook/plan-command.ts");
    await planCommand(path, options);
  });

  const audit = program
    .command("audit")
    .description("show which preferences each arm's guidance covers, with verified quotes")
    .argument("<preferences>", "a YAML file of the intended rules")
    .addOption(
      new Option("--suite <path>", "audit a suite's arms").conflicts(["sweep", "judgeModel"]),
    )
    .option("--sweep <id>", "audit a stored sweep's arms, with each prepared variant")
    .option("--judge-model <model>", "have this model label them, from the sweep's budget")
    .option("--force", "call the model although the sweep seems to be running elsewhere")
    .option("--allow-read <folder>", "let the suite read this folder too (repeatable)", repeatable)
    .option("--json", "print the audit as JSON")
    .addOption(storeOption())
    .addOption(redisOption());
  addBudgetOptions(audit).action(async (file: string, options: AuditOptions) => {
    const { auditCommand } = await import("../../audit/audit-command.ts");
    await auditCommand(file, options);
  });
}
