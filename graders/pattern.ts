import { createContext, Script } from "node:vm";
import { z } from "zod";
import { Unavailable } from "./evidence.ts";

const longestMatchMs = 2000;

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

function inTime<Result>(pattern: string, work: () => Result): Result {
  context ??= createContext({});
  context.work = work;
  try {
    return call.runInContext(context, { timeout: longestMatchMs });
  } catch (cause) {
    throw new Unavailable(
      `/${pattern}/ did not finish within ${longestMatchMs / 1000} seconds. Simplify it.`,
      { cause },
    );
  } finally {
    context.work = undefined;
  }
}

export function matches(pattern: string, text: string, flags?: string): boolean {
  return inTime(pattern, () => new RegExp(pattern, flags).test(text));
}

/** The items whose text matches. They share one time limit. */
export function matching<Item>(
  pattern: string,
  items: readonly Item[],
  textOf: (item: Item) => string,
): Item[] {
  const expression = new RegExp(pattern);
  return inTime(pattern, () => items.filter((item) => expression.test(textOf(item))));
}

export interface Matches {
  count: number;
  first?: RegExpExecArray;
}

export function findMatches(pattern: string, text: string, flags = ""): Matches {
  const expression = new RegExp(pattern, `${flags.replace("g", "")}g`);
  return inTime(pattern, () => {
    const found: Matches = { count: 0 };
    for (const match of text.matchAll(expression)) {
      found.first ??= match;
      found.count++;
    }
    return found;
  });
}
