import { unsafeUniformIntDistribution, xoroshiro128plus } from "pure-rand";
import { protocolVersion } from "../../runner-image/protocol/request.ts";
import { InputError } from "../errors.ts";
import { productVersion } from "../package-root.ts";
import { limits } from "../suite/limits.ts";
import type { Case, Suite } from "../suite/suite.ts";
import type { Plan } from "./plan.ts";

function armsOf(suite: Suite, task: Case): number[] {
  return suite.arms.flatMap(({ name }, index) => ((task.arms?.includes(name) ?? true) ? index : []));
}

/** Refuses a count above the limit. */
export function countCells(suite: Suite): number {
  const count = suite.cases
    .map((task) => armsOf(suite, task).length * suite.models.length * (task.reps ?? suite.reps))
    .reduce((sum, cells) => sum + cells, 0);
  if (count <= limits.cells) return count;
  throw new InputError(
    `${suite.name} has ${count} cells, and the limit is ${limits.cells}. Lower --reps, or split it.`,
  );
}

/** Fisher and Yates's shuffle, in place. */
function shuffler(seed: number): <Item>(items: Item[]) => Item[] {
  const generator = xoroshiro128plus(seed);
  // Nearby seeds start out alike.
  generator.unsafeJump?.();
  return <Item>(items: Item[]) => {
    for (let last = items.length - 1; last > 0; last--) {
      const picked = unsafeUniformIntDistribution(0, last, generator);
      [items[last], items[picked]] = [items[picked] as Item, items[last] as Item];
    }
    return items;
  };
}

/** Rep by rep, in blocks of all the arms of one case and model, so that any start of it is fair. */
function orderCells(suite: Suite): Plan["cells"] {
  const shuffle = shuffler(suite.seed);
  let blocks = suite.cases.flatMap((task, caseIndex) => {
    const [arms, reps] = [armsOf(suite, task), task.reps ?? suite.reps];
    return suite.models.map((_, modelIndex) => ({ caseIndex, modelIndex, arms, reps }));
  });
  const cells: Plan["cells"] = [];
  for (let rep = 1; blocks.length > 0; rep++) {
    for (const { caseIndex, modelIndex, arms } of shuffle(blocks)) {
      for (const armIndex of shuffle([...arms])) cells.push([caseIndex, armIndex, modelIndex, rep]);
    }
    blocks = blocks.filter(({ reps }) => reps > rep);
  }
  return cells;
}

function requireScripts(suite: Suite, rehearse: boolean): void {
  const player = rehearse ? "a rehearsal" : "the scripted host";
  const plays = rehearse || suite.models.some(({ host }) => host === "scripted");
  const bare = plays && suite.cases.find(({ scripts }) => scripts.length === 0);
  if (bare) throw new InputError(`The case ${bare.id} has no script for ${player} to play.`);
  const arm = rehearse && suite.arms.find(({ prepare }) => prepare && !prepare.steps);
  if (arm) throw new InputError(`The arm ${arm.name} needs prepare.steps for a rehearsal to play.`);
}

export function makePlan(suite: Suite, run: Pick<Plan, "id" | "rehearse" | "sandbox">): Plan {
  if (suite.models.length === 0) {
    throw new InputError(`${suite.name} names no model. Give one with --model HOST:MODEL.`);
  }
  if (countCells(suite) === 0) throw new InputError(`No case of ${suite.name} runs in these arms.`);
  requireScripts(suite, run.rehearse);
  return {
    ...suite,
    format: 1,
    id: run.id,
    createdAt: new Date().toISOString(),
    product: productVersion,
    protocol: protocolVersion,
    rehearse: run.rehearse,
    sandbox: run.sandbox,
    cells: orderCells(suite),
  };
}
