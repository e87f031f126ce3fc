import { memoized } from "../../graders/memoized.ts";
import type { Guidance, SessionRequest, Stage } from "../../runner-image/protocol/request.ts";
import { hashOf } from "../store/hash.ts";
import { mergeGuidance } from "../suite/guidance.ts";
import type { Arm, Case, Script } from "../suite/suite.ts";
import type { Receipt } from "../sweep/receipt.ts";
import type { Cell, Plan } from "./plan.ts";

export interface PlannedSession {
  request: SessionRequest;
  /** What the scripted host or a rehearsal plays. */
  script?: Script;
  inputs: Receipt["inputs"];
}

/** A plan's objects never change, and many cells share each one. */
const cachedHash = memoized(hashOf);
/** The checks decide `watch`, and no edit to a check may make a session a different one. */
const stageHash = memoized((stage: Stage) => hashOf({ ...stage, watch: [], limits: null }));
const extended = memoized((base: Guidance) =>
  memoized((more: Guidance) => mergeGuidance(base, more)),
);

/** All that an arm gives the sessions of one case. */
export function guidanceFor(arm: Arm, task: Pick<Case, "tags">, prepared?: Guidance): Guidance {
  const tagged = (arm.byTag ?? []).filter(({ tag }) => task.tags.includes(tag));
  const additions = [...tagged.map(({ guidance }) => guidance), ...(prepared ? [prepared] : [])];
  return additions.reduce((base, more) => extended(base)(more), arm.guidance);
}

/** By the cell's names, so that narrowing or reordering a sweep changes no cell's script. */
function drawScript(seed: number, { case: task, arm, model, rep }: Cell): Script | undefined {
  const weights = new Map(Object.entries(arm.rehearsal));
  const total = task.scripts.reduce((sum, { name }) => sum + (weights.get(name) ?? 0), 0);
  const digits = hashOf([seed, task.id, arm.name, model.name, rep]).slice(0, 12);
  let point = (Number.parseInt(digits, 16) / 16 ** digits.length) * total;
  for (const script of task.scripts) {
    point -= weights.get(script.name) ?? 0;
    if (point < 0) return script;
  }
  return task.scripts[0];
}

/** `prepared` is what the arm's preparation made for this rep. */
export function sessionFor(
  plan: Pick<Plan, "seed" | "rehearse">,
  cell: Cell,
  prepared?: Guidance,
): PlannedSession {
  const { name: _, timeoutMs = Infinity, maxTurns = Infinity, ...agent } = cell.model;
  const { stage } = cell.case;
  const limits = {
    ...stage.limits,
    timeoutMs: Math.min(stage.limits.timeoutMs, timeoutMs),
    maxTurns: Math.min(stage.limits.maxTurns, maxTurns),
  };
  const guidance = guidanceFor(cell.arm, cell.case, prepared);
  const isScripted = agent.host === "scripted";
  const script = isScripted || plan.rehearse ? drawScript(plan.seed, cell) : undefined;

  const hashes = { stage: hashOf([stageHash(stage), limits]), guidance: cachedHash(guidance) };
  const session = hashOf({ ...hashes, agent, steps: script && cachedHash(script.steps) });
  const steps = isScripted ? script?.steps : undefined;
  return {
    request: { agent, stage: { ...stage, limits }, guidance, steps },
    script,
    inputs: { session, ...hashes, fixture: stage.fixture.tree, revision: stage.fixture.revision },
  };
}
