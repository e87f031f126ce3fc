import type { Agent } from "../../runner-image/protocol/request.ts";
import { InputError } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";

export function requireHostFits(sandbox: Plan["sandbox"], { host }: Agent): void {
  if (sandbox === "docker" || host === "scripted") return;
  throw new InputError(
    `--sandbox process isolates nothing, so it runs only the scripted host. Use Docker for ${host}.`,
  );
}

/** Before a launch, or each session would be refused in turn and count as a fault. */
export function requireSandboxFits({ sandbox, models, arms }: Plan): void {
  const preparers = arms.flatMap(({ prepare }) => prepare?.agent ?? []);
  for (const agent of [...models, ...preparers]) requireHostFits(sandbox, agent);
}
