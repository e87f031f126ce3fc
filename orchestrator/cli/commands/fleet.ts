import type { Command } from "commander";
import { addBudgetOptions, concurrencyOption, spoolOption } from "../launch-options.ts";
import {
  imageOption,
  positiveInteger,
  redisOption,
  sandboxOption,
  storeOption,
} from "../options.ts";
import { addSuiteOptions } from "../suite-options.ts";

const operating = (): Promise<typeof import("../operating.ts")> => import("../operating.ts");
const schedules = (): Promise<typeof import("../../schedule/commands.ts")> =>
  import("../../schedule/commands.ts");

function fleetCommand(parent: Command, usage: string, summary: string): Command {
  return parent
    .command(usage)
    .description(summary)
    .addOption(storeOption())
    .addOption(redisOption());
}

export function addFleetCommands(program: Command): void {
  fleetCommand(program, "worker", "take sessions from Redis")
    .addOption(concurrencyOption("sessions at once"))
    .addOption(sandboxOption())
    .addOption(imageOption())
    .addOption(spoolOption())
    .option(
      "--health <host:port>",
      "where to serve /healthz and /metrics (default: 127.0.0.1:9464)",
    )
    .option(
      "--lock-seconds <seconds>",
      "how long a silent worker keeps its sessions",
      positiveInteger,
      30,
    )
    .action(async (options) => (await import("../../worker/serve.ts")).serve(options));

  fleetCommand(program, "list", "list the sweeps in the store, newest first")
    .option("--json", "print JSON")
    .option("--limit <count>", "how many to show", positiveInteger, 50)
    .action(async (options) => (await operating()).list(options));

  fleetCommand(program, "status <id>", "show a sweep's progress, workers, faults and spend")
    .option("--json", "print JSON")
    .option("--watch", "keep showing it until the sweep stops")
    .action(async (id, options) => (await operating()).status(id, options));

  fleetCommand(
    program,
    "pause <id>",
    "start no more sessions, and let the running ones finish",
  ).action(async (id, options) => (await operating()).halt(id, "paused", options));
  fleetCommand(program, "cancel <id>", "stop a sweep, with its running sessions").action(
    async (id, options) => (await operating()).halt(id, "cancelled", options),
  );

  addScheduleCommands(program.command("schedule").description("run a suite on a timetable"));
}

function addScheduleCommands(schedule: Command): void {
  const add = fleetCommand(schedule, "add <name> <path>", "freeze a suite and schedule it")
    .requiredOption("--cron <pattern>", 'when it runs, such as "0 2 * * *"')
    .option("--tz <zone>", "the pattern's time zone", "UTC")
    .option("--webhook <url>", "where to post each run's summary")
    .option("--rehearse", "play the cases' scripts through the real hosts")
    .addOption(sandboxOption())
    .addOption(imageOption());
  addBudgetOptions(addSuiteOptions(add)).action(async (name, path, options) =>
    (await schedules()).addSchedule(name, path, options),
  );
  fleetCommand(schedule, "list", "list the schedules")
    .option("--json", "print JSON")
    .action(async (options) => (await schedules()).listSchedules(options));
  fleetCommand(schedule, "remove <name>", "remove a schedule").action(async (name, options) =>
    (await schedules()).removeSchedule(name, options),
  );
}
