import * as z from "zod";
import { InputError } from "../../errors.ts";
import { selector } from "../../export/selection.ts";
import type { Plan } from "../../plan/plan.ts";
import { readSweepRows, type SweepRows } from "../../report/sweep-rows.ts";
import { listed } from "../../stats/figures.ts";
import { hashOf } from "../../store/hash.ts";
import type { Store } from "../../store/store.ts";
import { readPlan } from "../../sweep/read.ts";
import { type Entry, Journal } from "../journal.ts";

const decisionSchema = z.object({
  sweep: z.string(),
  choice: z.enum(["adopt", "reject", "defer"]),
  arm: z.string(),
  scope: z.string(),
  /** The sweep's models that it is claimed for. */
  models: z.array(z.string()),
  reason: z.string(),
  /** Of the sessions and verdicts as they stood. */
  evidence: z.string(),
});
export type Decision = Entry<z.infer<typeof decisionSchema>>;

/** By sweep. For each scope, the last holds. */
const decisions = new Journal("learning/decisions", decisionSchema);

export function evidenceDigest({ rows, counted, cases }: SweepRows): string {
  return hashOf({
    rows: rows.map((row) => [row.session, row.check, row.verdict, row.axis, row.weight]),
    sessions: counted.map(({ evidence }) => evidence?.sha256).sort(),
    checks: [...cases.values()].map(({ checks }) => checks.map(({ definition }) => definition)),
  });
}

function armAtIssue(plan: Plan, named = plan.hypothesis?.arm): string {
  const rivals = plan.arms.map(({ name }) => name).filter((name) => name !== plan.baseline);
  const arm = named ?? (rivals.length === 1 ? rivals[0] : undefined);
  if (arm !== undefined && rivals.includes(arm)) return arm;
  throw new InputError(
    `Give --arm one of the arms that ${plan.id} compares with ${plan.baseline}: ` +
      `${listed(rivals, 20) || "there is none"}.`,
  );
}

export interface Deciding extends Pick<Decision, "choice" | "reason"> {
  arm?: string;
  scope?: string;
  model?: string[];
}

/** It records intent, and changes no revision. */
export async function decide(store: Store, id: string, deciding: Deciding): Promise<Decision> {
  const plan = await readPlan(store, id);
  const { choice, reason, scope = plan.name, model } = deciding;
  selector(plan, { model });
  const arm = armAtIssue(plan, deciding.arm);
  if (choice === "adopt" && plan.arms.some(({ name, prepare }) => name === arm && prepare)) {
    throw new InputError(
      `${arm} prepares other guidance for each rep, so it has none to adopt. ` +
        "Sweep one of its variants as an arm of its own.",
    );
  }
  const models = model ?? plan.models.map(({ name }) => name);
  const evidence = evidenceDigest(await readSweepRows(store, plan));
  const decision = { sweep: id, choice, arm, scope, models, reason, evidence };
  return decisions.append(store, id, () => decision);
}

/** The sweep's last decision, or its last for one scope. */
export async function readDecision(
  store: Store,
  plan: Plan,
  scope?: string,
): Promise<Decision | undefined> {
  const all = await decisions.read(store, plan.id);
  return all.findLast((decision) => decision.scope === (scope ?? decision.scope));
}
