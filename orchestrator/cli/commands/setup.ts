import type { Command } from "commander";
import { print, tell } from "../../terminal.ts";

export function addSetupCommands(program: Command): void {
  program
    .command("image")
    .description("manage the runner image")
    .command("build")
    .description("build the runner image unless the engine has it, and print its name")
    .action(async () => {
      const { buildRunnerImage } = await import("../../image/build.ts");
      print(await buildRunnerImage({ onProgress: tell }));
    });
}
