import type { Command } from "commander";
import { exitCodes } from "../../errors.ts";
import type { StoreOptions } from "../../settings.ts";
import type { DoctorOptions } from "../../setup/doctor.ts";
import { print, printJson, tell } from "../../terminal.ts";
import { imageOption, redisOption, storeOption } from "../options.ts";

export function addSetupCommands(program: Command): void {
  program
    .command("init")
    .description("write a small working suite, with JSON Schema for editors")
    .argument("[folder]", "where to write it", ".")
    .action(async (folder: string) => {
      const { init } = await import("../../setup/init.ts");
      init(folder);
    });

  program
    .command("demo")
    .description("run a small scripted sweep, with no key and no service")
    .addOption(storeOption())
    .action(async ({ store }: StoreOptions) => {
      const { demo } = await import("../demo.ts");
      await demo(store);
    });

  program
    .command("doctor")
    .description("test the engine, image, Redis, store and keys, and say how to fix each")
    .addOption(storeOption())
    .addOption(redisOption())
    .addOption(imageOption())
    .option("--json", "print the findings as JSON")
    .action(async (options: DoctorOptions & { json?: boolean }) => {
      const { describeFinding, examine } = await import("../../setup/doctor.ts");
      const findings = await examine(options);
      if (options.json) printJson(findings);
      else print(findings.map(describeFinding).join("\n"));
      if (findings.some(({ state }) => state === "fault")) process.exitCode = exitCodes.failed;
    });

  program
    .command("image")
    .description("build the runner image (`image build`)")
    .command("build")
    .description("build the runner image unless the engine has it, and print its name")
    .action(async () => {
      const { buildRunnerImage } = await import("../../image/build.ts");
      print(await buildRunnerImage({ onProgress: tell }));
    });
}
