import { cellAt, type Plan } from "../plan/plan.ts";
import type { Task } from "../queue/task.ts";
import type { Attempt } from "./attempts.ts";
import { byCell, countedAttempt, mostTries } from "./counted.ts";
import { type LaneName, laneNameOf } from "./postings.ts";
import { neededPreparations, type Prepared, preparationName, variantOf } from "./preparations.ts";
import type { Launch } from "./state.ts";

type Tried = Pick<Attempt, "attempt" | "status">;

/** A cell or a preparation that has no result yet. */
export interface Unfinished {
  /** Its name in `launch.earlier`. */
  name: string;
  lane: LaneName;
  /** Its next attempt. */
  task: Task;
  tried: readonly Tried[];
}

function nextAttempt(tried: readonly Tried[]): number {
  return (tried.at(-1)?.attempt ?? 0) + 1;
}

export function unfinishedCells(plan: Plan, attempts: readonly Attempt[]): Unfinished[] {
  const cells = byCell(attempts);
  const untried: readonly Attempt[] = [];
  return plan.cells.flatMap((_, cell) => {
    const tried = cells.get(cell) ?? untried;
    if (countedAttempt(tried, plan.onCurtailed)) return [];
    const task: Task = { kind: "session", cell, attempt: nextAttempt(tried) };
    return { name: String(cell), lane: laneNameOf(plan, cellAt(plan, cell).model), task, tried };
  });
}

export function unfinishedPreparations(plan: Plan, made: readonly Prepared[]): Unfinished[] {
  return neededPreparations(plan).flatMap(({ arm, name, rep }) => {
    const agent = plan.arms[arm]?.prepare?.agent;
    if (!agent || variantOf(made, name, rep)) return [];
    const tried = made.filter((record) => record.arm === name && record.rep === rep);
    const task: Task = { kind: "prepare", arm, rep, attempt: nextAttempt(tried) };
    return { name: preparationName(name, rep), lane: laneNameOf(plan, agent), task, tried };
  });
}

/** Work that the budget cut short, or that failed three times, waits for the next `resume`. */
export function mayTryAgain({ name, task, tried }: Unfinished, launch: Launch): boolean {
  const since = tried.slice(launch.earlier[name] ?? 0);
  if (since.some(({ status }) => status === "not-run")) return false;
  // A curtailed session that is replaced has a bound of its own, in `countedAttempt`.
  const faults = since.filter(({ status }) => task.kind !== "session" || status !== "curtailed");
  return faults.length < mostTries;
}
