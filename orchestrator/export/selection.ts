import { InputError } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import { listed } from "../stats/figures.ts";
import { distinct } from "../stats/lists.ts";
import { type Receipt, statusSchema } from "../sweep/receipt.ts";

const columns = ["case", "family", "split", "arm", "model", "rep", "status"] as const;
type Column = (typeof columns)[number];

/** A session is picked when, for each column that has values, it has one of them. */
export type Selection = Partial<Record<Column, string[]>>;

type Session = Record<"case" | "arm" | "model" | "status", string> & { rep: number };

export const holdoutNotice = "Withheld, as the case is a holdout. --holdout shows it.";

export function isSelective(selection: Selection): boolean {
  return columns.some((column) => selection[column]);
}

export function holdoutCases(plan: Plan): Set<string> {
  return new Set(plan.cases.flatMap(({ id, split }) => (split === "holdout" ? id : [])));
}

/** A reason can quote the case's set-up, and a gap can name its branches and paths. */
export function withheldReceipt(receipt: Receipt): Receipt {
  const { reason, gaps } = receipt;
  return { ...receipt, reason: reason && holdoutNotice, gaps: gaps?.map(() => holdoutNotice) };
}

/** Refuses a value that the sweep lacks, since a misspelt filter would silently pick nothing. */
export function selector(plan: Plan, selection: Selection): (session: Session) => boolean {
  const known: Record<Column, string[]> = {
    case: plan.cases.map(({ id }) => id),
    family: distinct(plan.cases.map(({ family }) => family)),
    split: ["public", "holdout"],
    arm: plan.arms.map(({ name }) => name),
    model: plan.models.map(({ name }) => name),
    rep: distinct(plan.cells.map(([, , , rep]) => String(rep))),
    status: statusSchema.options,
  };
  for (const column of columns) {
    const stray = selection[column]?.find((value) => !known[column].includes(value));
    if (stray === undefined) continue;
    throw new InputError(
      `--${column} ${stray} matches nothing in ${plan.id}. It has: ${listed(known[column], 20)}.`,
    );
  }
  const cases = new Map(plan.cases.map(({ id, family, split }) => [id, { family, split }]));
  if (!isSelective(selection)) return () => true;
  return (session) => {
    const values = { ...cases.get(session.case), ...session };
    return columns.every((column) => selection[column]?.includes(String(values[column])) ?? true);
  };
}
