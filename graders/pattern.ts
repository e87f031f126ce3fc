import * as z from "zod";
import { inTime } from "./deadline.ts";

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

/**
 * An upper bound on the steps of a search. Unless a group repeats, each quantifier or reference
 * multiplies the ways to match by at most the text's length, and each alternative doubles them.
 */
function mostSteps(pattern: string, length: number): number {
  if (/\)[*+{]/.test(pattern)) return Number.POSITIVE_INFINITY;
  const count = (syntax: RegExp): number => pattern.match(syntax)?.length ?? 0;
  return (length + 1) ** (count(/[*+{]|\\[1-9k]/g) + 1) * 2 ** count(/[|?]/g) * pattern.length;
}

function search<Result>(pattern: string, length: number, work: () => Result): Result {
  return inTime({ name: `The pattern /${pattern}/`, steps: mostSteps(pattern, length) }, work);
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
