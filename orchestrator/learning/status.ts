import pMap from "p-map";
import { shellWord } from "../../runner-image/protocol/shell-word.ts";
import type { Plan } from "../plan/plan.ts";
import { readSweepRows } from "../report/sweep-rows.ts";
import { countOf, groups } from "../stats/lists.ts";
import { storeConcurrency } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { listSweepIds, readPlan } from "../sweep/read.ts";
import { readState } from "../sweep/state.ts";
import { evidenceDigest, readDecision } from "./adoption/decision.ts";
import { hypotheses } from "./adoption/hypothesis.ts";
import { obstaclesTo } from "./adoption/obstacles.ts";
import { outcomes } from "./adoption/outcomes.ts";
import { readRevisions, revisions } from "./adoption/revisions.ts";
import { readComparisons } from "./review/comparison.ts";
import { labels } from "./review/labels.ts";
import { queuedIn } from "./review/queue.ts";
import { readTrust } from "./review/trust.ts";

async function newestSweep(store: Store): Promise<string | undefined> {
  const launches = await pMap(
    await listSweepIds(store),
    async (id) => ({ id, at: (await readState(store, id))?.launch.at ?? "" }),
    { concurrency: storeConcurrency },
  );
  return launches.sort((a, b) => a.at.localeCompare(b.at)).at(-1)?.id;
}

async function standingOf(store: Store, plan: Plan) {
  const [sweep, decision] = await Promise.all([
    readSweepRows(store, plan),
    readDecision(store, plan),
  ]);
  const scope = decision?.scope ?? plan.name;
  const history = await readRevisions(store, scope);
  const activated = history.some(
    ({ active, replaced, at }) =>
      replaced && active.sweep === plan.id && at >= (decision?.at ?? ""),
  );
  const arm = plan.hypothesis?.arm ?? plan.arms.find(({ name }) => name !== plan.baseline)?.name;
  const models = plan.models.map(({ name }) => name);
  const claim = decision ?? (arm ? { arm, models, evidence: evidenceDigest(sweep) } : undefined);
  const { graders: trust } = await readTrust(store, sweep);
  const given = (await labels.read(store)).filter(({ value }) => value !== "skip");
  const labelled = new Set(given.map(({ item }) => item));
  const queue = queuedIn(sweep);
  const pairs = (await readComparisons(store, plan.id)).flatMap((one) => one.pairs);
  return {
    id: plan.id,
    phase: (await readState(store, plan.id))?.phase,
    unscored: [...sweep.verdicts.values()].flat().some(({ grade, retry }) => !grade || retry),
    hypothesis: plan.hypothesis,
    labels: { done: countOf(queue, ({ id }) => labelled.has(id)), of: queue.length },
    choices: { done: countOf(pairs, ({ choice }) => choice !== undefined), of: pairs.length },
    decision,
    scope,
    revision: history.length,
    activated,
    /** The arm that `missing` speaks of. */
    arm: claim?.arm,
    missing:
      claim && !activated
        ? obstaclesTo({ sweep, decision: claim, trust, latest: history.at(-1) })
        : [],
  };
}
type Standing = Awaited<ReturnType<typeof standingOf>>;

const stateOne =
  "hypothesis NAME --arm ARM --prediction TEXT --disproof TEXT --downside TEXT " +
  "--rollback TEXT --rival TEXT";

function commandAfter(sweep: Standing): string {
  const { id, phase = "finished", decision, revision } = sweep;
  if (phase === "running") return `status ${id}`;
  if (sweep.activated) return `outcome ${shellWord(sweep.scope)} ${revision} KIND --evidence TEXT`;
  if (decision?.choice === "adopt") return `activate ${id} PATH --expect-revision ${revision}`;
  if (decision?.choice === "reject" || !sweep.arm) return stateOne;
  if (phase !== "finished") return `resume ${id}`;
  if (sweep.unscored) return `score ${id}`;
  const reviewed = sweep.labels.done + sweep.choices.done > 0 || sweep.labels.of === 0;
  return reviewed ? `decide ${id} adopt|reject|defer --reason TEXT` : `view ${id}`;
}

/** Where the loop stands, for one sweep or the newest. */
export async function readLoopStatus(store: Store, named?: string) {
  const id = named ?? (await newestSweep(store));
  const plan = id === undefined ? undefined : await readPlan(store, id);
  const sweep = plan && (await standingOf(store, plan));
  const [all, seen] = await Promise.all([revisions.read(store), outcomes.read(store)]);
  const scopes = groups(all, ({ scope }) => scope).map((history) => ({
    scope: history[0].scope,
    revisions: history.map(({ scope, number, at, author, reason, active, replaced }) => ({
      ...{ number, at, author, reason, kind: replaced ? "activation" : "rollback" },
      ...{ arm: active.arm.name, sweep: active.sweep, waivers: active.waivers },
      outcomes: seen.filter((one) => one.scope === scope && one.revision === number),
    })),
  }));
  const waiting = named
    ? undefined
    : (await hypotheses.read(store)).find(({ at }) => at > (plan?.createdAt ?? ""));
  const command = waiting
    ? `run PATH --hypothesis ${waiting.name}`
    : sweep
      ? commandAfter(sweep)
      : stateOne;
  return { sweep, scopes, next: `sweepyard ${command}` };
}
export type LoopStatus = Awaited<ReturnType<typeof readLoopStatus>>;
