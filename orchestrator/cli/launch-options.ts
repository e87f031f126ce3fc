import { type Command, Option } from "commander";
import { nonNegativeNumber, positiveInteger } from "./options.ts";

export const concurrencyOption = (description: string): Option =>
  new Option("-j, --concurrency <count>", description).argParser(positiveInteger).default(4);

export const spoolOption = (): Option =>
  new Option("--spool <folder>", "where finished sessions wait until the store has them").env(
    "SWEEPYARD_SPOOL",
  );

export function addBudgetOptions(command: Command): Command {
  return command
    .option("--max-cost-usd, --budget <usd>", "the sweep's hard cap in dollars", nonNegativeNumber)
    .option("--budget-calls <count>", "its hard cap in model calls", positiveInteger)
    .option("--budget-tokens <count>", "its hard cap in tokens", positiveInteger)
    .option("--uncapped", "let a real model run with no cap on the sweep");
}
