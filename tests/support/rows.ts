import type { Row } from "../../orchestrator/stats/rows.ts";

const verdicts = {
  P: "pass",
  F: "fail",
  U: "unknown",
  N: "n/a",
  M: "unknown",
  I: "unknown",
} as const;
const statuses: Record<string, Row["status"]> = { M: "missing", I: "invalid" };

/** One check's rows, with a letter for each rep: Pass, Fail, Unknown, N/a, Missing or Invalid. */
export function rowsOf(arm: string, id: string, reps: string, fields: Partial<Row> = {}): Row[] {
  return [...reps].map((letter, place) => ({
    case: id,
    family: id,
    split: "public",
    arm,
    model: "m",
    rep: place + 1,
    status: statuses[letter] ?? "completed",
    check: "c",
    axis: "score",
    weight: 1,
    verdict: verdicts[letter as keyof typeof verdicts],
    reason: "",
    critical: false,
    ...fields,
  }));
}

/** The same for several cases, named `case-0` and on. */
export function casesOf(arm: string, cases: string[], fields: Partial<Row> = {}): Row[] {
  return cases.flatMap((reps, place) => rowsOf(arm, `case-${place}`, reps, fields));
}
