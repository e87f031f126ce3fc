import { type Amount, amountOf, measures, minus, nothing } from "./amount.ts";
import type { Entry } from "./entries.ts";

/** One session's numbers. A counter keeps the total of each field over its rows. */
export type Row = Record<string, number>;

export const heldSuffix = ":held";
export const blockPrefix = "block:";

/** Where a row tells what the finished sessions of a block's model cost. */
interface History {
  /** Its place in the plan. */
  model: number;
  spent: string;
  peak: string;
  sessions: string;
}

export function historyOf(block: string): History {
  const model = Number(block.split("-")[1]);
  return { model, spent: `:spent:${model}`, peak: `:peak:${model}`, sessions: `sessions:${model}` };
}

export function fieldsOf(suffix: string): string[] {
  return measures.map((measure) => measure + suffix);
}

export function amountAt(row: Row, suffix = ""): Amount {
  return amountOf((measure) => row[measure + suffix] ?? 0);
}

/** Unless the session itself says what it holds, an open entry holds all up to its ceiling. */
export function rowOf(
  entry: Omit<Entry, "id" | "number">,
  held = entry.state === "open" ? minus(entry.ceiling, entry.spent) : nothing,
): Row {
  const row: Row = {};
  const add = (suffix: string, amount: Amount): void => {
    for (const measure of measures) if (amount[measure]) row[measure + suffix] = amount[measure];
  };
  add("", entry.spent);
  add(heldSuffix, held);
  if (entry.unknownCalls) row.unknownCalls = entry.unknownCalls;
  if (entry.block === undefined) return row;

  row.admitted = 1;
  row[blockPrefix + entry.block] = 1;
  if (entry.state === "finished") {
    const history = historyOf(entry.block);
    add(history.spent, entry.spent);
    add(history.peak, entry.ceiling);
    row[history.sessions] = 1;
  }
  return row;
}

export function totalOf(rows: Iterable<Row>): Row {
  const total: Row = {};
  for (const row of rows) {
    for (const [field, value] of Object.entries(row)) total[field] = (total[field] ?? 0) + value;
  }
  return total;
}
