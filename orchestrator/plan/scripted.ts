import type { Agent } from "../../runner-image/protocol/request.ts";
import type { Plan } from "./plan.ts";

/** Whether scripts play this host's sessions, so that they are no evidence about any model. */
export function isScripted(plan: Pick<Plan, "rehearse">, { host }: Pick<Agent, "host">): boolean {
  return plan.rehearse || host === "scripted";
}

/** The names of the models whose sessions scripts play. */
export function scriptedModels(plan: Plan): string[] {
  return plan.models.filter((model) => isScripted(plan, model)).map(({ name }) => name);
}

export function isWhollyScripted(plan: Plan): boolean {
  return plan.models.every((model) => isScripted(plan, model));
}
