import { createContext, Script } from "node:vm";
import { Unavailable, Unsettled } from "./evidence.ts";

/** Work that has run away once gets less, or a large sweep would wait on it for an hour. */
export const deadlines = { firstMs: 2000, againMs: 100 };
const runaways = new Set<string>();

/** Below this, a search is sure to cost less than the thread that a timeout starts. */
const quickSteps = 1e7;

// A script's timeout is the one way to stop a pattern that backtracks, short of another thread.
const call = new Script("work()");
let context: { work?: () => unknown } | undefined;

function runWithin<Result>(timeout: number, work: () => Result): Result {
  context ??= createContext({});
  context.work = work;
  try {
    return call.runInContext(context, { timeout });
  } finally {
    context.work = undefined;
  }
}

export interface Work {
  /** What an error calls it. */
  name: string;
  /** Tells it from other work of that name. */
  key?: string;
  /** An upper bound, if one is known. */
  steps?: number;
  /** Time for a large input, beyond the usual. */
  extraMs?: number;
}

/** Runs a search or a parser that a user's pattern or an agent's text could keep busy for ever. */
export function inTime<Result>(
  { name, key = name, steps = quickSteps, extraMs = 0 }: Work,
  work: () => Result,
): Result {
  if (steps < quickSteps) return work();
  const timeout = runaways.has(key) ? deadlines.againMs : deadlines.firstMs + Math.ceil(extraMs);
  const started = process.cpuUsage();
  try {
    return runWithin(timeout, work);
  } catch (cause) {
    if (cause instanceof RangeError) throw new Unsettled(`${name} went too deep.`, { cause });
    if (Object(cause).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw cause;
    const { user, system } = process.cpuUsage(started);
    const hadItsTime = (user + system) / 1000 > timeout / 4;
    if (hadItsTime) runaways.add(key);
    // On a machine that is starved, the work may not be to blame.
    throw new (hadItsTime ? Unsettled : Unavailable)(`${name} did not finish in time.`, { cause });
  }
}

interface Waiting {
  work(): unknown;
  /** With no result, the work is run again by itself. */
  finish(done?: { result: unknown }): void;
}
const waiting: Waiting[] = [];

function runWaiting(): void {
  const jobs = waiting.splice(0);
  const done: { result: unknown }[] = [];
  try {
    runWithin(deadlines.againMs, () => {
      for (const { work } of jobs) done.push({ result: work() });
    });
  } catch {
    // The work that threw or was slow tells its fault when it runs by itself.
  }
  for (const [place, { finish }] of jobs.entries()) finish(done[place]);
}

/**
 * As `inTime`, for work that can be repeated. A timeout's thread costs as much as parsing a small
 * file, so all that is asked for in one turn of the event loop first shares a short one.
 */
export async function inSharedTime<Result>(about: Work, work: () => Result): Promise<Result> {
  const done = await new Promise<{ result: unknown } | undefined>((finish) => {
    if (waiting.push({ work, finish }) === 1) setImmediate(runWaiting);
  });
  return done ? (done.result as Result) : inTime(about, work);
}
