import type { Stage } from "../../runner-image/protocol/request.ts";
import { InputError } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import { hashOf } from "../store/hash.ts";
import type { Suite } from "../suite/suite.ts";
import type { Grading } from "./grading.ts";

const inputNames: Partial<Record<string, string>> = { turns: "requests", setup: "set-up" };

/** Why sessions that ran on one stage cannot be graded as if they had run on the other. */
function obstacle(ran: Stage, now: Stage): string | undefined {
  const keys = Object.keys({ ...ran, ...now }) as (keyof Stage)[];
  const changed = keys.filter(
    (key) => key !== "watch" && hashOf([ran[key]]) !== hashOf([now[key]]),
  );
  if (changed.length > 0)
    return `its ${changed.map((key) => inputNames[key] ?? key).join(", ")} changed`;
  const unwatched = now.watch.filter((program) => !ran.watch.includes(program));
  if (unwatched.length > 0) return `its sessions did not record runs of ${unwatched.join(", ")}`;
}

/** The grading with the suite's current checks. A case that the suite lacks keeps those in force. */
export function regrading(plan: Plan, inForce: Grading, suite: Suite): Grading {
  const current = new Map(suite.cases.map((task) => [task.id, task]));
  if (!plan.cases.some(({ id }) => current.has(id))) {
    throw new InputError(`${suite.name} has none of the cases of sweep ${plan.id}.`);
  }
  const refused = plan.cases.flatMap(({ id, stage }) => {
    const why = obstacle(stage, current.get(id)?.stage ?? stage);
    return why ? `  ${id}: ${why}` : [];
  });
  if (refused.length > 0) {
    throw new InputError(
      `The sessions of ${plan.id} cannot be graded as these cases now stand:\n${refused.join("\n")}\n` +
        `Choose the others with --case, or start a new sweep with \`run --reuse ${plan.id}\`.`,
    );
  }
  const cases = inForce.cases.map((task) => current.get(task.id) ?? task);
  return { ...inForce, judge: suite.judge ?? inForce.judge, cases };
}
