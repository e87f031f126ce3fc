import { cellAt, type Plan } from "../plan/plan.ts";
import type { Ending } from "./status.ts";

const mostInvalidInARow = 10;

/** Notices an arm and model whose paid sessions keep coming out `invalid`, and so buy nothing. */
export class Futility {
  private readonly runs = new WeakMap<Plan, Map<string, number>>();

  /** The reason to halt the sweep, once there is one. */
  note(plan: Plan, cell: number, { status, reason }: Ending): string | undefined {
    if (status === "infra" || status === "not-run") return undefined;
    const { arm, model } = cellAt(plan, cell);
    const pair = `${arm.name} with ${model.name}`;
    const runs = this.runs.get(plan) ?? new Map<string, number>();
    const run = status === "invalid" ? (runs.get(pair) ?? 0) + 1 : 0;
    this.runs.set(plan, runs.set(pair, run));
    if (run < mostInvalidInARow) return undefined;
    return `${run} sessions of ${pair} in a row were invalid. ${reason}`;
  }
}
