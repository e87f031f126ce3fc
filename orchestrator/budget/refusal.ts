import type { Budget, Cap } from "../suite/suite.ts";
import { isCapped } from "./amount.ts";
import type { Charge } from "./worst-case.ts";

/** Each of a budget's caps, by the name that a message gives it. */
export function namedCaps(budget: Budget): [string, Cap | undefined][] {
  return [
    ["budget", budget],
    ["budget.session", budget.session],
    ["budget.pool", budget.pool],
  ];
}

export function hasCap(budget: Budget): boolean {
  return namedCaps(budget).some(([, cap]) => isCapped(cap));
}

/** Why this budget can never allow such a request, however much of it is left. */
export function whyNever(budget: Budget, model: string, worst: Charge): string | undefined {
  if (!hasCap(budget) && !budget.uncapped) {
    return (
      `${model} costs money, and the sweep has no cap. Pass --budget USD, ` +
      "or set `budget: { usd: 20 }` or `budget: { uncapped: true }` in the sweep."
    );
  }
  if (worst.unknown === "price" && namedCaps(budget).some(([, cap]) => cap?.usd !== undefined)) {
    return (
      `A cap in dollars needs a price for ${model}, and none is known. Set ` +
      `\`prices: { ${model}: { input: USD, output: USD } }\` for a million tokens, ` +
      "or cap calls or tokens instead."
    );
  }
  return undefined;
}
