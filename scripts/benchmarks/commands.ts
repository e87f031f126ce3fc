import { join } from "node:path";
import type { Command } from "commander";
import { program } from "../../orchestrator/cli/program.ts";
import { cliOutput } from "../../tests/support/cli.ts";
import { tempFolder } from "../../tests/support/folders.ts";
import { dockerEnv, privateRedis, runnerImage } from "../../tests/support/services.ts";
import type { Env } from "../../tests/support/stack.ts";
import type { Benchmark } from "./benchmark.ts";
import { commandLines, scriptedSuiteOf, sessionFileOf, timedElsewhere } from "./command-lines.ts";
import { sweepInFolder } from "./made-up-sweep.ts";
import { atTwoSizes, rounds, Timings } from "./two-sizes.ts";

/** These take seconds, so one run is steady enough. */
const runOnce = ["demo", "check", "verify"];

function namesUnder(parent: Command): string[] {
  return parent.commands.flatMap((command) =>
    command.commands.length === 0
      ? command.name()
      : namesUnder(command).map((name) => `${command.name()} ${name}`),
  );
}

function requireEveryCommand(): void {
  const timed = Object.keys({ ...commandLines, ...timedElsewhere }).map(
    (line) => line.split(" --")[0],
  );
  const untimed = namesUnder(program).filter((name) => !timed.includes(name));
  if (untimed.length > 0) throw new Error(`No benchmark times ${untimed.join(", ")}.`);
}

async function measure(size: number, services: Env): Promise<Timings> {
  const { suite, store } = await sweepInFolder(size);
  const env = { ...services, SWEEPYARD_STORE: store, HOME: tempFolder() };
  const cli = (...args: string[]) => cliOutput(args, { env });

  const rows = join(tempFolder(), "rows.jsonl");
  await cli("results", "s", "--out", rows);
  const file = sessionFileOf(size);
  const { digest } = JSON.parse(await cli("session", "preview", file, "--json"));
  const id = (await cli("session", "import", file, "--expect", digest)).trim();
  const scriptedSuite = scriptedSuiteOf(Math.ceil(size / 480));
  const inputs = {
    suite,
    rows,
    scriptedSuite,
    waiting: tempFolder(),
    session: { file, digest, id },
  };

  const timings = new Timings();
  for (let round = 1; round <= rounds; round++) {
    const name = `round-${size}-${round}`;
    await cli(
      "run",
      suite,
      "--detach",
      "--sandbox=process",
      "--id",
      name,
      "--store",
      inputs.waiting,
    );
    for (const [line, argumentsFor] of Object.entries(commandLines)) {
      if (round > 1 && runOnce.includes(line)) continue;
      const args = [...line.split(" "), ...argumentsFor({ ...inputs, name })];
      await timings.time(line, () => cli(...args));
    }
  }
  return timings;
}

export const commands: Benchmark = {
  defaultSize: 1440,
  sizeOf: "stored sessions or imported lines, and then ten times as many",
  async *run(size) {
    requireEveryCommand();
    await runnerImage();
    yield* atTwoSizes(size, async (sessions) => {
      const redis = await privateRedis();
      return measure(sessions, { ...dockerEnv(), ...redis.env }).finally(() => redis.stop());
    });
  },
};
