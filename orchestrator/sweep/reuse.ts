import pMap from "p-map";
import type { Agent } from "../../runner-image/protocol/request.ts";
import { InputError } from "../errors.ts";
import { type Cell, cellAt, type Plan } from "../plan/plan.ts";
import { sessionFor } from "../plan/session-for.ts";
import { hashOf } from "../store/hash.ts";
import { sweepPrefix } from "../store/layout.ts";
import { storeConcurrency } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { listAttempts, newAttemptId, receiptKey } from "./attempts.ts";
import { countedAttempts } from "./counted.ts";
import {
  neededPreparations,
  type Prepared,
  preparationPrefix,
  readPreparations,
  variantOf,
} from "./preparations.ts";
import { readPlan, readReceipts } from "./read.ts";
import type { Receipt } from "./receipt.ts";

/** An earlier sweep's records, rewritten for a new plan. Their evidence stays where it is. */
export interface Reusable {
  from: string;
  receipts: Receipt[];
  preparations: Prepared[];
}

/** The sessions of an earlier sweep that had the very inputs that the new plan's cells have. */
export async function findReusable(store: Store, plan: Plan, from: string): Promise<Reusable> {
  const earlier = await readPlan(store, from);
  if (earlier.rehearse !== plan.rehearse || earlier.sandbox !== plan.sandbox) {
    const how = `${earlier.rehearse ? "with" : "without"} --rehearse, in the ${earlier.sandbox} sandbox`;
    throw new InputError(`${from} ran ${how}. Only a sweep that runs alike can reuse it.`);
  }
  const preparations = await reusablePreparations(store, plan, earlier);
  // By the new plan's rule, or only the reused arms would have their curtailed sessions replaced.
  const counted = countedAttempts(plan, await listAttempts(store, earlier)).filter(
    ({ status }) =>
      status === "completed" || (status === "curtailed" && plan.onCurtailed !== "replace"),
  );
  const drawOf = (...parts: unknown[]): string => JSON.stringify(parts);
  const spare = new Map<string, Receipt[]>();
  for (const receipt of await readReceipts(store, earlier, counted)) {
    const draw = drawOf(receipt.case, receipt.rep, receipt.inputs.session);
    spare.set(draw, [...(spare.get(draw) ?? []), receipt]);
  }

  const cells = plan.cells.map((_, number) => cellAt(plan, number));
  const found = new Map<Cell, Receipt>();
  // Two arms may be alike. Each gets its own session back first, and none gets another's twice.
  for (const sameNames of [true, false]) {
    for (const cell of cells.filter((each) => !found.has(each))) {
      const prepared = variantOf(preparations, cell.arm.name, cell.rep)?.guidance;
      if ((cell.arm.prepare && !prepared) || !servedAlike(earlier, plan, cell.model)) continue;
      const { session } = sessionFor(plan, cell, prepared).inputs;
      const candidates = spare.get(drawOf(cell.case.id, cell.rep, session)) ?? [];
      const at = candidates.findIndex(
        (receipt) =>
          (!sameNames || (receipt.arm === cell.arm.name && receipt.model === cell.model.name)) &&
          recordedEnough(cellAt(earlier, receipt.cell), cell),
      );
      const [receipt] = at < 0 ? [] : candidates.splice(at, 1);
      if (receipt) found.set(cell, receipt);
    }
  }
  const receipts = [...found].map(([cell, receipt]) => ({
    ...receipt,
    sweep: plan.id,
    id: newAttemptId(cell.number, 1),
    attempt: 1,
    cell: cell.number,
    arm: cell.arm.name,
    model: cell.model.name,
    reusedFrom: receipt.reusedFrom ?? { sweep: from, id: receipt.id },
  }));
  return { from, receipts, preparations };
}

/** What shapes a session from the gateway's side, and so is not among its inputs. */
function servedAlike(earlier: Plan, plan: Plan, { provider }: Agent): boolean {
  if (!provider || plan.rehearse) return true;
  const serviceOf = ({ providers, budget }: Plan): string => {
    const { baseUrl, webTools = false } = providers[provider] ?? {};
    return hashOf({ baseUrl, webTools, cap: budget.session });
  };
  return serviceOf(earlier) === serviceOf(plan);
}

/** A new check may need the runs of a program that the earlier session did not record. */
function recordedEnough(earlier: Cell, cell: Cell): boolean {
  return cell.case.stage.watch.every((program) => earlier.case.stage.watch.includes(program));
}

async function reusablePreparations(store: Store, plan: Plan, earlier: Plan): Promise<Prepared[]> {
  const made = await readPreparations(store, earlier);
  const recipeOf = ({ arms }: Plan, name: string): string => {
    const { guidance, prepare } = arms.find((arm) => arm.name === name) ?? {};
    return hashOf({ guidance, prepare });
  };
  return neededPreparations(plan).flatMap(({ name, rep }) => {
    const variant = variantOf(made, name, rep);
    if (!variant || recipeOf(plan, name) !== recipeOf(earlier, name)) return [];
    const reusedFrom = variant.reusedFrom ?? { sweep: earlier.id, id: variant.id };
    return { ...variant, sweep: plan.id, reusedFrom };
  });
}

/** Verdicts come too, so that no judge is paid twice; so does the image that workers must have. */
export async function takeOver(store: Store, plan: Plan, reusable: Reusable): Promise<void> {
  const { from, receipts, preparations } = reusable;
  const options = { concurrency: storeConcurrency };
  for (const folder of receipts.length > 0 ? (["runners", "verdicts"] as const) : []) {
    const [source, target] = [sweepPrefix(from, folder), sweepPrefix(plan.id, folder)];
    const copy = async (key: string): Promise<void> =>
      store.put(target + key.slice(source.length), (await store.get(key)) ?? "");
    await pMap(await store.list(source), copy, options);
  }
  const records = [
    ...preparations.map(
      (made) => [`${preparationPrefix(plan, made.arm, made.rep, made.id)}.json`, made] as const,
    ),
    ...receipts.map((receipt) => [receiptKey(plan, receipt), receipt] as const),
  ];
  await pMap(records, ([key, record]) => store.put(key, JSON.stringify(record)), options);
}
