import { createContext, Script } from "node:vm";
import * as z from "zod";
import { Unavailable, Unsettled } from "./evidence.ts";

const longestMatchMs = 2000;
/** A pattern that has run away once gets less, or a large sweep would wait on it for an hour. */
const longestRunawayMs = 100;
const runaways = new Set<string>();

function faultIn(pattern: string, flags?: string): string | undefined {
  try {
    new RegExp(pattern, flags);
  } catch (error) {
    return String(error).replace(/^SyntaxError: /, "");
  }
}

export function checkPattern(pattern: string, context: z.RefinementCtx, flags?: string): void {
  const message = faultIn(pattern, flags);
  if (message) context.addIssue({ code: "custom", message });
}

export const patternSchema = z
  .string()
  .min(1)
  .superRefine((pattern, context) => checkPattern(pattern, context));

// A script's timeout is the one way to stop a pattern that backtracks, short of another thread.
const call = new Script("work()");
let context: { work?: () => unknown } | undefined;

const quickSteps = 1e7;

/**
 * An upper bound on the steps of a search. Unless a group repeats, each quantifier or reference
 * multiplies the ways to match by at most the text's length, and each alternative doubles them.
 */
function mostSteps(pattern: string, length: number): number {
  if (/\)[*+{]/.test(pattern)) return Number.POSITIVE_INFINITY;
  const count = (syntax: RegExp): number => pattern.match(syntax)?.length ?? 0;
  return (length + 1) ** (count(/[*+{]|\\[1-9k]/g) + 1) * 2 ** count(/[|?]/g) * pattern.length;
}

/** Does a search of at most `steps` steps. `pattern` is as an error should show it. */
export function inTime<Result>(pattern: string, steps: number, work: () => Result): Result {
  // A timeout starts a thread, which costs far more than a search that is sure to be quick.
  if (steps < quickSteps) return work();
  context ??= createContext({});
  context.work = work;
  const timeout = runaways.has(pattern) ? longestRunawayMs : longestMatchMs;
  const started = process.cpuUsage();
  try {
    return call.runInContext(context, { timeout });
  } catch (cause) {
    const { user, system } = process.cpuUsage(started);
    const hadItsTime = (user + system) / 1000 > timeout / 4;
    if (hadItsTime) runaways.add(pattern);
    const message = `${pattern} did not finish in time. Simplify it.`;
    // On a machine that is starved, the pattern may not be to blame.
    throw new (hadItsTime ? Unsettled : Unavailable)(message, { cause });
  } finally {
    context.work = undefined;
  }
}

function search<Result>(pattern: string, length: number, work: () => Result): Result {
  return inTime(`/${pattern}/`, mostSteps(pattern, length), work);
}

export function matches(pattern: string, text: string, flags?: string): boolean {
  return search(pattern, text.length, () => new RegExp(pattern, flags).test(text));
}

/** The items whose text matches. They share one time limit. */
export function matching<Item>(
  pattern: string,
  items: readonly Item[],
  textOf: (item: Item) => string,
): Item[] {
  const expression = new RegExp(pattern);
  const length = items.reduce((sum, item) => sum + textOf(item).length + 1, 0);
  return search(pattern, length, () => items.filter((item) => expression.test(textOf(item))));
}

export interface Matches {
  count: number;
  first?: RegExpExecArray;
}

export function findMatches(pattern: string, text: string, flags = ""): Matches {
  const expression = new RegExp(pattern, `${flags.replace("g", "")}g`);
  return search(pattern, text.length, () => {
    const found: Matches = { count: 0 };
    for (const match of text.matchAll(expression)) {
      found.first ??= match;
      found.count++;
    }
    return found;
  });
}
