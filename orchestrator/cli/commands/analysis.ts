import { type Command, Option } from "commander";
import { positiveInteger, repeatable, share, storeOption } from "../options.ts";

function formatOption(...formats: [string, ...string[]]): Option {
  return new Option("--format <format>", "how to print it").choices(formats).default(formats[0]);
}

function reading(program: Command, usage: string, description: string): Command {
  return program.command(usage).description(description).addOption(storeOption());
}

function withFilters(command: Command): Command {
  for (const column of ["case", "family", "split", "arm", "model", "rep", "status"]) {
    command.option(`--${column} <value>`, `only this ${column} (repeatable)`, repeatable);
  }
  return command;
}

const holdoutHelp = "include the reasons and transcripts of holdout cases";

function addReport(program: Command): void {
  reading(program, "report [id]", "print scores, differences and intervals, with what they rest on")
    .option("--rows <file>", "read a CSV or JSON Lines file of results, in place of a sweep")
    .addOption(formatOption("text", "json", "md", "html", "junit"))
    .option("--baseline <arm>", "compare the other arms with this one")
    .option("--told <arm>", "the arm that is told the answer outright")
    .addOption(
      new Option("--interval <method>", "`groups` and `tasks` are the study's bootstraps")
        .choices(["cases", "groups", "tasks"])
        .default("cases"),
    )
    .option("--seed <number>", "for a bootstrap", positiveInteger)
    .addOption(
      new Option("--by <facets...>", "add a table with intervals for each").choices([
        "family",
        "case",
        "check",
        "split",
      ]),
    )
    .option("--against <id>", "set an earlier sweep (or rows file) beside this one")
    .addOption(
      new Option("--recheck-of <id>", "read this as a re-check of an earlier one").conflicts(
        "against",
      ),
    )
    .action(async (id, flags) => {
      await (await import("../../report/report-command.ts")).reportCommand(id, flags);
    });
}

function addGate(program: Command): void {
  reading(program, "gate [id]", "for CI: exit 0 to pass, 1 to fail, 3 for insufficient evidence")
    .option("--rows <file>", "read a CSV or JSON Lines file of results, in place of a sweep")
    .option("--arm <name>", "gate this arm (repeatable; default: all but the baseline)", repeatable)
    .option("--baseline <arm>", "in place of the sweep's")
    .option("--min-score <fraction>", "the least headline score", share)
    .option("--min-case-score <fraction>", "the least score of every case", share)
    .option("--min-cases <count>", "how many cases must pass", positiveInteger)
    .option("--case-pass-rate <fraction>", "the share of sessions that passes a case (0.5)", share)
    .option("--critical-case <id>", "every session of it must pass (repeatable)", repeatable)
    .option("--complete", "every scored verdict must be known")
    .option("--improves", "beat the baseline, on holdout cases too")
    .option("--holds-up", "no regression against the baseline, on any split")
    .option("--against <id>", "no regression against this sweep (or rows file)")
    .option("--tolerance <fraction>", "the loss that is no regression (0.1)", share)
    .option("--confident", "pass only on the interval, never on the estimate")
    .option("--allow-changed", "compare although cases, checks or hosts differ")
    .addOption(formatOption("text", "json", "md"))
    .action(async (id, flags) => {
      await (await import("../../report/gate-command.ts")).gateCommand(id, flags);
    });
}

export function addAnalysisCommands(program: Command): void {
  addReport(program);
  addGate(program);

  reading(program, "trend [suite]", "follow a suite across sweeps, and mark what changed")
    .option("--last <count>", "how many sweeps (20)", positiveInteger)
    .addOption(formatOption("text", "json", "md"))
    .action(async (suite, flags) => {
      await (await import("../../report/trend-command.ts")).trendCommand(suite, flags);
    });

  withFilters(
    reading(
      program,
      "show <id> [session]",
      "list sessions, or show one's verdicts, transcript and diff",
    ),
  )
    .addOption(formatOption("text", "json", "atif"))
    .option("--holdout", holdoutHelp)
    .action(async (id, session, flags) => {
      await (await import("../../export/show-command.ts")).showCommand(id, session, flags);
    });

  withFilters(
    reading(program, "results <id>", "print a row for each check of each counted session"),
  )
    .addOption(formatOption("jsonl", "csv", "parquet"))
    .option("-o, --out <file>", "in place of standard output; its ending implies --format")
    .option("--holdout", holdoutHelp)
    .action(async (id, flags, command: Command) => {
      if (command.getOptionValueSource("format") === "default") {
        flags.format = /\.(csv|parquet)$/i.exec(flags.out ?? "")?.[1]?.toLowerCase() ?? "jsonl";
      }
      await (await import("../../export/commands.ts")).resultsCommand(id, flags);
    });

  withFilters(reading(program, "receipts <id>", "print every attempt's receipt, as JSON Lines"))
    .option("--holdout", "include the reasons and gaps of holdout cases")
    .action(async (id, flags) => {
      await (await import("../../export/commands.ts")).receiptsCommand(id, flags);
    });

  withFilters(reading(program, "pull <id> [folder]", "copy a sweep to a folder (default: ./ID)"))
    .option("--no-evidence", "only the plan, receipts and verdicts")
    .option("--atif", "write each session as an ATIF trajectory too")
    .option("--holdout", "write the trajectories of holdout cases too")
    .action(async (id, folder, flags) => {
      await (await import("../../export/pull.ts")).pullCommand(id, folder ?? id, flags);
    });

  reading(program, "verify <id>", "re-hash a sweep, and name what is missing or altered")
    .addOption(formatOption("text", "json"))
    .action(async (id, flags) => {
      await (await import("../../export/verify.ts")).verifyCommand(id, flags);
    });
}
