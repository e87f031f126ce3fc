import { InputError } from "../errors.ts";
import { groups } from "../stats/lists.ts";
import { keyOf, type Row } from "../stats/rows.ts";
import { plainText } from "../terminal.ts";

export interface Located<Value> {
  line: number;
  value: Value;
}

const sessionKey = (row: Row) => keyOf(row.model, row.arm, row.case, row.rep);
const folded = (name: string) => plainText(name).toLowerCase().replace(/\s+/g, " ");

/** Each column, with what must fix its value. */
const settledBy: [keyof Row, (row: Row) => string][] = [
  ["model", (row) => folded(row.model)],
  ["arm", (row) => folded(row.arm)],
  ["case", (row) => folded(row.case)],
  ["family", (row) => folded(row.family)],
  ["family", (row) => row.case],
  ["split", (row) => row.case],
  ["check", (row) => keyOf(row.case, folded(row.check))],
  ["axis", (row) => keyOf(row.case, row.check)],
  ["weight", (row) => keyOf(row.case, row.check)],
  ["critical", (row) => keyOf(row.case, row.check)],
  ["status", sessionKey],
  ["preparation", sessionKey],
];

/** Refuses rows that contradict each other, since any guess would change the numbers. */
export function checkConsistency(file: string, rows: readonly Located<Row>[]): void {
  for (const [column, subjectOf] of settledBy) {
    for (const [first, ...rest] of groups(rows, ({ value }) => subjectOf(value))) {
      const other = rest.find(({ value }) => value[column] !== first.value[column]);
      if (!other) continue;
      const [here, there] = [other, first].map(({ value }) => JSON.stringify(value[column] ?? ""));
      throw new InputError(
        `${file}:${other.line}: ${column} is ${here}, but ${there} on line ${first.line}. ` +
          "Make the two agree.",
      );
    }
  }
  for (const [first, again] of groups(rows, ({ value }) => keyOf(sessionKey(value), value.check))) {
    if (!again) continue;
    throw new InputError(
      `${file}:${again.line}: the same case, arm, model, rep and check as line ${first.line}. ` +
        "Remove one, or give each session its own rep.",
    );
  }
}

/** A file has no plan, so a session counts as missing where another arm of its model has it. */
export function withMissingSessions(rows: readonly Row[]): Row[] {
  return groups(rows, (row) => row.model).flatMap((ofModel) => {
    const arms = groups(ofModel, (row) => row.arm).map(([row]) => row.arm);
    const missing = groups(ofModel, (row) => keyOf(row.case, row.rep)).flatMap((block) => {
      const present = new Set(block.map((row) => row.arm));
      const checks = groups(block, (row) => row.check).map(([row]) => row);
      return arms
        .filter((arm) => !present.has(arm))
        .flatMap((arm) =>
          checks.map((row): Row => ({ ...unknownLike(row), arm, status: "missing" })),
        );
    });
    return [...ofModel, ...missing];
  });
}

/** A session that lacks a row, as in a file cut short, must not pass on the rows that it has. */
export function withMissingChecks(rows: readonly Row[]): Row[] {
  const missing = groups(rows, (row) => keyOf(row.model, row.arm, row.case)).flatMap((ofCase) => {
    const checks = groups(ofCase, (row) => row.check).map(([row]) => row);
    return groups(ofCase, (row) => row.rep).flatMap((session) => {
      const present = new Set(session.map((row) => row.check));
      const [{ rep, status, preparation }] = session;
      return checks
        .filter(({ check }) => !present.has(check))
        .map((row) => ({ ...unknownLike(row), rep, status, preparation }));
    });
  });
  return [...rows, ...missing];
}

function unknownLike({ preparation, dimensions, ...row }: Row): Row {
  return { ...row, verdict: "unknown", reason: "" };
}
