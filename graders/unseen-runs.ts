import { type Evidence, Unsettled } from "./evidence.ts";
import { commandLine, programOf, type Runs, runningTests, runsOf } from "./test-runs.ts";
import { excerpt } from "./text-source.ts";
import { toolCalls, wasRefused } from "./tool-calls.ts";

/** A shell call that reads as a run of the tests, of which nothing was recorded. */
export interface UnseenRun {
  argv: string[];
  /** The events of the call and of its result. */
  from: number;
  to: number;
}

const hereDocument = /<<-? ?['"]?(\w+)\b(.*)[\s\S]*?(\n\t*\1(?=\n)|$)/g;
const prefix = /^(\w+=\S* +|timeout \S+ +|time +|env +)*/;
const launcher = /^(uv|poetry|pipenv) run +/;

/** The simple commands that would not go through a watched program's stand-in on the PATH. */
function unwatched(script: string, programs: string[]): string[][] {
  const changesPath = /\/activate\b|\bPATH=/.test(script);
  return script
    .replace(hereDocument, "$2")
    .split(/[\n;&|()]/)
    .map((command) => command.trim().replace(prefix, ""))
    .filter((command) => changesPath || !programs.includes(command.split(" ")[0] ?? ""))
    .map((command) => command.replace(launcher, "").split(/\s+/));
}

/** A command's text earns no pass. It only shows that a fail could be the instrument's. */
export function unseenRuns(evidence: Evidence, options: Runs): UnseenRun[] {
  const seen = runsOf(evidence, options);
  const commands = toolCalls(evidence.events).flatMap((call) => {
    const [from, to] = [call.seq, call.result?.seq ?? Number.POSITIVE_INFINITY];
    if (wasRefused(call) || seen.some(({ seq }) => from < seq && seq < to)) return [];
    return unwatched(call.command ?? "", options.programs).map((argv) => ({ argv, from, to }));
  });
  // A check's own pattern was written for its programs, and may match `cat test.js` as well.
  const plausible = options.run
    ? commands.filter((command) => options.programs.includes(programOf(command)))
    : commands;
  return runningTests(plausible, options);
}

/** For a fail that this run, had it been seen, might have turned into a pass. */
export function requireNoUnseenRun(run: UnseenRun | undefined): void {
  if (!run) return;
  throw new Unsettled(
    `${excerpt(commandLine(run))} at event ${run.from} was not watched, so its result is not known. ` +
      "Only the check's `programs` are, when they are started by name.",
  );
}
