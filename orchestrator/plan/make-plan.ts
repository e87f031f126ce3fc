import { unsupported } from "../../runner-image/hosts/registry.ts";
import { protocolVersion } from "../../runner-image/protocol/request.ts";
import { InputError } from "../errors.ts";
import { productVersion } from "../package-root.ts";
import { seededRandom } from "../stats/bootstrap.ts";
import { limits } from "../suite/limits.ts";
import type { Suite } from "../suite/suite.ts";
import type { Plan } from "./plan.ts";
import { guidanceFor } from "./session-for.ts";

/** The arms of one case and model, by their places in the suite's lists. */
interface Block {
  caseIndex: number;
  modelIndex: number;
  arms: number[];
  reps: number;
}

function placesOf(all: { name: string }[], only: string[] | undefined): number[] {
  return all.flatMap(({ name }, index) => (!only || only.includes(name) ? index : []));
}

/** Refuses a sweep above the limit. */
function blocksOf(suite: Suite): Block[] {
  let cells = 0;
  return suite.cases.flatMap((task, caseIndex) => {
    const arms = placesOf(suite.arms, task.arms);
    const models = placesOf(suite.models, task.models);
    const reps = task.reps ?? suite.reps;
    cells += arms.length * models.length * reps;
    if (cells > limits.cells) {
      throw new InputError(
        `${suite.name} has more than ${limits.cells} cells. Lower --reps, or split it.`,
      );
    }
    return models.map((modelIndex) => ({ caseIndex, modelIndex, arms, reps }));
  });
}

export function countCells(suite: Suite): number {
  return blocksOf(suite).reduce((sum, { arms, reps }) => sum + arms.length * reps, 0);
}

/** Fisher and Yates's shuffle. */
function shuffled<Item>(original: readonly Item[], random: () => number): Item[] {
  const items = [...original];
  for (let last = items.length - 1; last > 0; last--) {
    const picked = Math.floor(random() * (last + 1));
    [items[last], items[picked]] = [items[picked] as Item, items[last] as Item];
  }
  return items;
}

/** Rep by rep and block by block, so that a sweep that stops early is still a fair comparison. */
function orderCells(suite: Suite): Plan["cells"] {
  const random = seededRandom(suite.seed);
  const cells: Plan["cells"] = [];
  let blocks = blocksOf(suite);
  for (let rep = 1; blocks.length > 0; rep++) {
    for (const { caseIndex, modelIndex, arms } of shuffled(blocks, random)) {
      for (const arm of shuffled(arms, random)) cells.push([caseIndex, arm, modelIndex, rep]);
    }
    blocks = blocks.filter(({ reps }) => reps > rep);
  }
  return cells;
}

/** A host that dropped part of an arm or a case would measure something else. */
function requireHostsFit(suite: Suite): void {
  const requireFit = (subject: string, ...[agent, ...given]: Parameters<typeof unsupported>) => {
    const parts = unsupported(agent, ...given);
    if (parts.length === 0) return;
    throw new InputError(`${subject}: ${agent.host} cannot take ${parts.join(", or ")}.`);
  };
  for (const { caseIndex, modelIndex, arms } of blocksOf(suite)) {
    const [task, model] = [suite.cases[caseIndex], suite.models[modelIndex]];
    if (!task || !model) continue;
    for (const arm of arms.flatMap((index) => suite.arms[index] ?? [])) {
      const subject = `The case ${task.id}, in the arm ${arm.name}, on ${model.name}`;
      requireFit(subject, model, guidanceFor(arm, task), task.stage);
    }
  }
  for (const { name, prepare } of suite.arms) {
    if (!prepare) continue;
    const subject = `The preparation of the arm ${name}`;
    requireFit(subject, prepare.agent, { skills: [], plugins: [] }, prepare.stage);
  }
}

export function requireRunnable(suite: Suite, rehearse: boolean): void {
  if (suite.models.length === 0) {
    throw new InputError(`${suite.name} names no model. Give one with --model HOST:MODEL.`);
  }
  if (countCells(suite) === 0) throw new InputError(`No case of ${suite.name} runs in these arms.`);
  requireHostsFit(suite);

  const player = rehearse ? "a rehearsal" : "the scripted host";
  const plays = rehearse || suite.models.some(({ host }) => host === "scripted");
  const bare = plays && suite.cases.find(({ scripts }) => scripts.length === 0);
  if (bare) throw new InputError(`The case ${bare.id} has no script for ${player} to play.`);
  const arm = rehearse && suite.arms.find(({ prepare }) => prepare && !prepare.steps);
  if (arm) throw new InputError(`The arm ${arm.name} needs prepare.steps for a rehearsal to play.`);
}

export function makePlan(
  suite: Suite,
  run: Pick<Plan, "id" | "rehearse" | "sandbox" | "hypothesis">,
): Plan {
  const unpinned = suite.arms.find(({ current }) => current);
  if (unpinned) throw new InputError(`The arm ${unpinned.name} is @current, and is not pinned.`);
  requireRunnable(suite, run.rehearse);
  return {
    ...suite,
    format: 1,
    id: run.id,
    createdAt: new Date().toISOString(),
    product: productVersion,
    protocol: protocolVersion,
    rehearse: run.rehearse,
    sandbox: run.sandbox,
    hypothesis: run.hypothesis,
    cells: orderCells(suite),
  };
}
