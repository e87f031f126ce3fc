import * as z from "zod";
import { countOf, groups, meanOf, sumOf } from "../stats/lists.ts";
import { isGraded, keyOf } from "../stats/rows.ts";
import { byCell } from "../sweep/counted.ts";
import type { Receipt } from "../sweep/receipt.ts";
import type { SweepRows } from "./sweep-rows.ts";

const spreadSchema = z.object({ mean: z.number(), min: z.number(), max: z.number() }).nullable();

/** What an arm's sessions took. None of it enters a score. */
export const diagnosticSchema = z.object({
  model: z.string(),
  arm: z.string(),
  /** These four are for each completed or curtailed session. A turn is a model request. */
  turns: spreadSchema,
  seconds: spreadSchema,
  tokens: spreadSchema,
  /** Null if any session's cost is unknown. */
  costUsd: spreadSchema,
  /** What this sweep paid for every attempt whose cost is known, judges and preparations apart. */
  spentUsd: z.number(),
  unknownCosts: z.number(),
});
export type Diagnostic = z.infer<typeof diagnosticSchema>;

function spreadOf(all: (number | null)[]): z.infer<typeof spreadSchema> {
  const values = all.filter((value) => value !== null).sort((a, b) => a - b);
  const [min, max] = [values[0], values.at(-1)];
  if (min === undefined || max === undefined || values.length < all.length) return null;
  return { mean: meanOf(values, (value) => value), min, max };
}

export function diagnosticsOf({ receipts, counted }: SweepRows): Diagnostic[] {
  const graded = new Set(counted.filter(({ status }) => isGraded(status)));
  return groups(receipts, ({ model, arm }) => keyOf(model, arm)).map((attempts) => {
    const sessions = attempts.filter((receipt) => graded.has(receipt));
    const paid = attempts.filter(({ reusedFrom }) => !reusedFrom);
    return {
      model: attempts[0].model,
      arm: attempts[0].arm,
      turns: spreadOf(sessions.map(({ calls }) => calls)),
      seconds: spreadOf(sessions.map(({ agentMs }) => agentMs / 1000)),
      tokens: spreadOf(sessions.map(({ usage }) => sumOf(Object.values(usage), (n) => n))),
      costUsd: spreadOf(sessions.map(({ costUsd }) => costUsd)),
      spentUsd: sumOf(paid, ({ costUsd }) => costUsd ?? 0),
      unknownCosts: countOf(paid, ({ costUsd }) => costUsd === null),
    };
  });
}

/** The attempts that ran and were followed by another that took their place. */
export function replacedAttempts({ receipts, counted }: SweepRows): Receipt[] {
  if (receipts.length === counted.length) return [];
  const counts = new Set(counted);
  return [...byCell(receipts).values()].flatMap((attempts) => {
    const last = attempts.findIndex((receipt) => counts.has(receipt));
    return attempts.slice(0, last).filter(({ status }) => status !== "not-run");
  });
}
