import * as z from "zod";
import type { Agent, Provider } from "../../runner-image/protocol/request.ts";
import type { Plan } from "../plan/plan.ts";
import type { Board, Lane, LaneCounts } from "../queue/board.ts";
import { judgeProviders } from "../scoring/judges.ts";
import { phaseSchema, type State } from "./state.ts";

const laneNameSchema = z.enum(["anthropic", "openai", "free"]);

/** A provider's name, or `free` for work that needs no provider's key to begin. */
export type LaneName = z.infer<typeof laneNameSchema>;

const postingSchema = z.object({
  id: z.string(),
  launch: z.string(),
  phase: phaseSchema,
  lanes: z.array(laneNameSchema),
});

/** The board's copy of a sweep's state, for as long as the sweep has work on it. */
export type Posting = z.infer<typeof postingSchema>;

export function laneNameOf(plan: Pick<Plan, "rehearse">, agent: Agent): LaneName {
  return (plan.rehearse ? null : agent.provider) ?? "free";
}

/** The providers that a sweep pays. */
export function providersOf(plan: Plan): Provider[] {
  const agents = [...plan.models, ...plan.arms.flatMap(({ prepare }) => prepare?.agent ?? [])];
  const names = new Set([
    ...agents.map((agent) => laneNameOf(plan, agent)),
    ...judgeProviders(plan),
  ]);
  return [...names].filter((name) => name !== "free");
}

export function laneOf(board: Board, id: string, name: LaneName): Lane {
  return board.lane(`${id}.${name}`);
}

export function postingOf(plan: Plan, state: State): Posting {
  const lanes: LaneName[] = ["free", ...providersOf(plan)];
  return { id: plan.id, launch: state.launch.id, phase: state.phase, lanes };
}

export function post(board: Board, plan: Plan, state: State): Promise<void> {
  return board.notes.set("sweeps", plan.id, JSON.stringify(postingOf(plan, state)));
}

/** Passes on a change of phase, if the board still holds that launch. */
export async function repost(board: Board, plan: Plan, state: State): Promise<void> {
  const posted = (await readPostings(board)).get(plan.id);
  if (posted?.launch === state.launch.id && posted.phase !== state.phase) {
    await post(board, plan, state);
  }
}

export async function unpost(board: Board, posting: Posting): Promise<void> {
  for (const name of posting.lanes) await laneOf(board, posting.id, name).clear();
  await board.notes.delete("sweeps", posting.id);
}

export async function readPostings(board: Board): Promise<Map<string, Posting>> {
  const notes = await board.notes.all("sweeps");
  return new Map([...notes].map(([id, note]) => [id, postingSchema.parse(JSON.parse(note))]));
}

export async function countTasks(board: Board, posting: Posting): Promise<LaneCounts> {
  const lanes = await Promise.all(
    posting.lanes.map((name) => laneOf(board, posting.id, name).counts()),
  );
  return lanes.reduce((a, b) => ({ waiting: a.waiting + b.waiting, active: a.active + b.active }));
}
