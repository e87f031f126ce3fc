import * as z from "zod";
import { sandboxKinds } from "../settings.ts";
import { type Arm, type Case, type Model, suiteSchema } from "../suite/suite.ts";

const index = z.number().int().nonnegative();

/** What was expected of an arm, stated before its sweep. */
export const hypothesisSchema = z.object({
  name: z.string(),
  arm: z.string(),
  prediction: z.string(),
  disproof: z.string(),
  downside: z.string(),
  rollback: z.string(),
  rival: z.string(),
  author: z.string(),
  at: z.iso.datetime(),
});
export type Hypothesis = z.infer<typeof hypothesisSchema>;

export const planSchema = suiteSchema.extend({
  format: z.literal(1),
  id: z.string(),
  createdAt: z.iso.datetime(),
  product: z.string(),
  protocol: z.number().int(),
  /** A scripted model plays the cases' scripts through the real hosts. */
  rehearse: z.boolean(),
  sandbox: z.enum(sandboxKinds),
  hypothesis: hypothesisSchema.optional(),
  /** In running order: the case's, arm's and model's places in their lists, then the rep. */
  cells: z.compile(z.array(z.tuple([index, index, index, z.number().int().positive()]))),
});
export type Plan = z.infer<typeof planSchema>;

export interface Cell {
  /** Its place in `plan.cells`, from 0. */
  number: number;
  case: Case;
  arm: Arm;
  model: Model;
  rep: number;
}

export function cellAt(plan: Plan, number: number): Cell {
  const cell = plan.cells[number];
  const task = cell && plan.cases[cell[0]];
  const arm = cell && plan.arms[cell[1]];
  const model = cell && plan.models[cell[2]];
  if (!task || !arm || !model) throw new Error(`Sweep ${plan.id} has no cell ${number}.`);
  return { number, case: task, arm, model, rep: cell[3] };
}

/** The same for all arms of one case, model and rep. */
export function blockOf(plan: Plan, number: number): string {
  const [caseIndex, , modelIndex, rep] = plan.cells[number] ?? [];
  return `${caseIndex}-${modelIndex}-${rep}`;
}
