import { CommanderError } from "commander";
import { exitCodes, SweepyardError } from "../errors.ts";
import { tell } from "../terminal.ts";
import { program } from "./program.ts";
import { resolveRelativeIds } from "./relative-ids.ts";

program.hook("preAction", (_, command) => resolveRelativeIds(command));

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});
// Ctrl-C also ends a `tee` that reads the log. The paid sessions under way must still finish.
process.stderr.on("error", () => {});

// Exit code 1 means that a gate failed, which a crash must never be taken for.
process.on("uncaughtException", (error) => {
  tell(`sweepyard: ${error instanceof Error ? error.stack : error}`);
  process.exit(exitCodes.incomplete);
});

/** Node would exit with 0 if a command waited for something that can no longer happen. */
function stranded(): never {
  throw new Error("The command stopped before it was done.");
}

export async function main(): Promise<void> {
  process.once("beforeExit", stranded);
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? exitCodes.done : exitCodes.badInput;
    } else if (error instanceof SweepyardError) {
      tell(`sweepyard: ${error.message}`);
      process.exitCode = error.exitCode;
    } else {
      throw error;
    }
  } finally {
    process.off("beforeExit", stranded);
  }
}
