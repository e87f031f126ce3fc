import type { Plan } from "../plan/plan.ts";
import type { Attempt } from "./attempts.ts";

/** A session and its two replacements. */
export const mostTries = 3;

type Tried = Pick<Attempt, "cell" | "status">;

/**
 * The attempt that counts, of one cell's attempts in order; none while the cell needs another.
 * The rule is blind to verdicts. An `invalid` attempt settles its cell, and is never scored.
 */
export function countedAttempt<Item extends Tried>(
  attempts: readonly Item[],
  onCurtailed: Plan["onCurtailed"],
): Item | undefined {
  let curtailed = 0;
  return attempts.find(({ status }) => {
    if (status === "curtailed") return onCurtailed !== "replace" || ++curtailed === mostTries;
    return status === "completed" || status === "invalid";
  });
}

export function byCell<Item extends Tried>(attempts: readonly Item[]): Map<number, Item[]> {
  const cells = new Map<number, Item[]>();
  for (const attempt of attempts) {
    const earlier = cells.get(attempt.cell);
    if (earlier) earlier.push(attempt);
    else cells.set(attempt.cell, [attempt]);
  }
  return cells;
}

export function settlesEveryCell(plan: Plan, attempts: readonly Tried[]): boolean {
  return countedAttempts(plan, attempts).length === plan.cells.length;
}

/** The attempt that counts for each cell that has one. */
export function countedAttempts<Item extends Tried>(plan: Plan, attempts: readonly Item[]): Item[] {
  return [...byCell(attempts).values()].flatMap(
    (tried) => countedAttempt(tried, plan.onCurtailed) ?? [],
  );
}
