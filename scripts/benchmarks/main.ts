import { availableParallelism, cpus } from "node:os";
import { Argument, Option, program } from "commander";
import { positiveInteger } from "../../orchestrator/cli/options.ts";
import { exitCodes } from "../../orchestrator/errors.ts";
import { print, tell } from "../../orchestrator/terminal.ts";
import { killLeftoverClis } from "../../tests/support/cli.ts";
import { makeRunFolder } from "../../tests/support/run-folder.ts";
import type { Benchmark, Figure } from "./benchmark.ts";
import { commands } from "./commands.ts";
import { enqueue } from "./enqueue.ts";
import { flood } from "./flood.ts";
import { gateway } from "./gateway.ts";
import { pluginEval } from "./plugin-eval.ts";
import { regrade } from "./regrade.ts";
import { report } from "./report.ts";
import { repository } from "./repository.ts";
import { scale } from "./scale.ts";
import { sessions } from "./sessions.ts";
import { slots } from "./slots.ts";
import { startUp } from "./start-up.ts";
import { viewer } from "./viewer.ts";

const benchmarks: Record<string, Benchmark> = {
  sessions,
  slots,
  enqueue,
  gateway,
  regrade,
  report,
  "start-up": startUp,
  "plugin-eval": pluginEval,
  flood,
  repository,
  commands,
  viewer,
  scale,
};

function printFigure({ name, value, unit, atMost, atLeast }: Figure): void {
  const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
  if (!met) process.exitCode = exitCodes.failed;
  const bounds = Object.entries({ "at least": atLeast, "at most": atMost });
  const target = bounds
    .flatMap(([words, bound]) => (bound === undefined ? [] : `${words} ${bound}`))
    .join(" and ");
  const verdict = target ? `${target}: ${met ? "met" : "MISSED"}` : "";
  print(
    `  ${name.padEnd(44)}${value.toFixed(2).padStart(9)} ${unit.padEnd(3)} ${verdict}`.trimEnd(),
  );
}

program
  .name("scripts/bench")
  .addArgument(new Argument("[names...]", "default: all").choices(Object.keys(benchmarks)))
  .option("--size <n>", "in place of each benchmark's own", positiveInteger)
  .addOption(
    new Option("--sandbox <kind>", "for scale").choices(["docker", "process"]).default("docker"),
  )
  .parse();

const removeRunFolder = makeRunFolder();
async function cleanUp(): Promise<void> {
  killLeftoverClis();
  await removeRunFolder();
}
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => cleanUp().finally(() => process.exit(exitCodes.interrupted)));
}

try {
  print(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
  for (const [name, benchmark] of Object.entries(benchmarks)) {
    if (program.args.length > 0 && !program.args.includes(name)) continue;
    const size: number = program.opts().size ?? benchmark.defaultSize;
    print(`${name}: ${size} ${benchmark.sizeOf}`);
    try {
      for await (const figure of await benchmark.run(size, program.opts())) printFigure(figure);
    } catch (error) {
      // The other benchmarks still run.
      tell(`${name} failed: ${error instanceof Error ? error.stack : error}`);
      process.exitCode = exitCodes.incomplete;
    }
  }
} finally {
  await cleanUp();
}
