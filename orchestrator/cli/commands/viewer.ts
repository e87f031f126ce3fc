import type { Command } from "commander";
import { positiveInteger, storeOption } from "../options.ts";

export function addViewerCommands(program: Command): void {
  program
    .command("view [id]")
    .description("browse sweeps and sessions, and review them, in a browser")
    .addOption(storeOption())
    .option("--port <number>", "on 127.0.0.1 (default: any that is free)", positiveInteger)
    .option("--holdout", "include the reasons and transcripts of holdout cases")
    .option("--imports [location]", "include imported sessions (default: the private store's)")
    .action(async (id, flags) => {
      await (await import("../../viewer/view-command.ts")).viewCommand(id, flags);
    });
}
