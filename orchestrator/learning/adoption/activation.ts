import { InputError } from "../../errors.ts";
import { verifySweep } from "../../export/verify.ts";
import type { Plan } from "../../plan/plan.ts";
import { readSweepRows } from "../../report/sweep-rows.ts";
import type { Store } from "../../store/store.ts";
import { type Suite, type Waiver, waiverSchema } from "../../suite/suite.ts";
import { readPlan } from "../../sweep/read.ts";
import { readTrust } from "../review/trust.ts";
import { readDecision } from "./decision.ts";
import { type Obstacle, obstaclesTo } from "./obstacles.ts";
import { advance, type Revision } from "./revisions.ts";

export interface Activating {
  expectRevision: number;
  scope?: string;
  /** Each is `KIND=REASON`. */
  waive?: string[];
  /** The suite as it stands now, for the sweep to be held against. */
  suite?: Suite;
}

function reasonsIn(written: readonly string[]): Map<string, string> {
  const kinds: string[] = waiverSchema.shape.kind.options;
  return new Map(
    written.map((text) => {
      const [, kind = "", reason = ""] = /^([^=]*)=(.*)$/s.exec(text) ?? [];
      if (kinds.includes(kind) && reason.trim()) return [kind, reason.trim()];
      throw new InputError(`--waive ${text}: write KIND=REASON. The kinds: ${kinds.join(", ")}.`);
    }),
  );
}

function waiversFor(id: string, obstacles: Obstacle[], reasons: Map<string, string>): Waiver[] {
  const standing = obstacles.filter(({ kind }) => !reasons.has(kind));
  if (standing.length === 0) {
    return obstacles.map((obstacle) => ({ ...obstacle, reason: reasons.get(obstacle.kind) ?? "" }));
  }
  throw new InputError(
    [
      `The evidence of ${id} does not support activation:`,
      ...standing.map(({ kind, finding }) => `  ${kind}: ${finding}`),
      'Supply what is missing, or put a reason on record with --waive "KIND=REASON".',
    ].join("\n"),
  );
}

function armOf({ id, arms }: Plan, name: string) {
  const arm = arms.find((one) => one.name === name);
  if (arm && !arm.prepare) return arm;
  throw new InputError(`The arm ${name} of ${id} has no single guidance that could be in force.`);
}

/** Re-checks the evidence behind the sweep's decision to adopt, and advances its scope. */
export async function activate(store: Store, id: string, options: Activating): Promise<Revision> {
  const reasons = reasonsIn(options.waive ?? []);
  const plan = await readPlan(store, id);
  const decision = await readDecision(store, plan, options.scope);
  if (decision?.choice !== "adopt") {
    const standing = decision ? `was to ${decision.choice}` : "is still to be made";
    throw new InputError(`The decision on ${id} ${standing}. See \`sweepyard next ${id}\`.`);
  }
  return advance(store, decision.scope, options.expectRevision, async (earlier) => {
    if ((await verifySweep(store, plan)).faults.length > 0) {
      throw new InputError(`The records of ${id} are damaged. See \`sweepyard verify ${id}\`.`);
    }
    const sweep = await readSweepRows(store, plan);
    const { graders: trust } = await readTrust(store, sweep);
    const latest = earlier.at(-1);
    const obstacles = obstaclesTo({ sweep, decision, trust, latest, suite: options.suite });
    const waivers = waiversFor(id, obstacles, reasons);
    const models = plan.models.flatMap(({ name, model }) =>
      decision.models.includes(name) ? model : [],
    );
    return {
      reason: decision.reason,
      active: { arm: armOf(plan, decision.arm), sweep: id, models, waivers },
      replaced: latest?.active ?? {
        arm: armOf(plan, plan.baseline),
        sweep: id,
        models,
        waivers: [],
      },
    };
  });
}
