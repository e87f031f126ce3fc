import { randomUUID } from "node:crypto";
import type { Plan } from "../plan/plan.ts";
import type { Task } from "../queue/task.ts";
import { notify } from "../schedule/webhook.ts";
import { judgeProviders } from "../scoring/judges.ts";
import { readVerdicts } from "../scoring/verdicts.ts";
import { sha256 } from "../store/hash.ts";
import { DamagedRecord } from "../store/records.ts";
import { type Attempt, listAttempts } from "./attempts.ts";
import { countedAttempts } from "./counted.ts";
import {
  countTasks,
  type LaneName,
  laneOf,
  type Posting,
  post,
  postingOf,
  readPostings,
  unpost,
} from "./postings.ts";
import { readPreparations } from "./preparations.ts";
import { readReceipt } from "./read.ts";
import { indexReceipts, streamReceipts } from "./receipt-index.ts";
import {
  mayTryAgain,
  type Unfinished,
  unfinishedCells,
  unfinishedPreparations,
} from "./remaining.ts";
import { readState, type State, writeState } from "./state.ts";
import type { Yard } from "./yard.ts";

const usualScoreBatch = 20;
/** Each batch lists the verdicts so far, so more batches of a larger sweep would be quadratic. */
const mostScoreBatches = 128;
const dayMs = 24 * 60 * 60 * 1000;

type End = Pick<State, "phase" | "reason">;

interface Tending extends Yard {
  plan: Plan;
  state: State;
  /** False once another process may be tending instead. */
  stillMine(): Promise<boolean>;
}

/**
 * Moves a sweep on when its lanes have run dry: preparations, sessions, replacements, scoring, the
 * end. Every worker and launcher calls it, so a sweep depends on none of them. It decides from the
 * store alone, which also makes it the way back from a crash or a wiped Redis. It puts only the
 * launch that the caller knows back on the board, since a later one may be running elsewhere.
 */
export async function tend(yard: Yard, plan: Plan, knownLaunch: string): Promise<void> {
  const { board, store } = yard;
  if (await isBusy(yard, (await readPostings(board)).get(plan.id))) return;

  const token = randomUUID();
  const stillMine = (): Promise<boolean> =>
    board.notes.claim("tending", plan.id, token, board.lockMs);
  if (!(await stillMine())) return;
  const renewal = setInterval(() => stillMine().catch(() => {}), board.lockMs / 4);
  try {
    const state = await readState(store, plan.id);
    if (state) await step({ ...yard, plan, state, stillMine }, knownLaunch);
  } finally {
    clearInterval(renewal);
    if (await stillMine()) await board.notes.delete("tending", plan.id);
  }
}

async function isBusy({ board }: Yard, posting: Posting | undefined): Promise<boolean> {
  if (!posting) return false;
  const { waiting, active } = await countTasks(board, posting);
  return active > 0 || (posting.phase === "running" && waiting > 0);
}

async function step(tending: Tending, knownLaunch: string): Promise<void> {
  const { board, plan, state } = tending;
  const posted = (await readPostings(board)).get(plan.id);
  if (await isBusy(tending, posted)) return;
  if (state.phase !== "running") return posted && close(tending);
  if (!posted && state.launch.id !== knownLaunch) return;
  if (posted && state.launch.id !== posted.launch && state.launch.fleet !== board.fleet) {
    return unpost(board, posted);
  }
  await post(board, plan, state);

  const end = await nextRound(tending).catch((error): End => {
    if (!(error instanceof DamagedRecord)) throw error;
    return { phase: "halted", reason: error.message };
  });
  if (!end || !(await tending.stillMine()) || (await isOvertaken(tending))) return;
  await close({
    ...tending,
    state: await writeState(tending.store, plan.id, { ...state, ...end }),
  });
}

/** An operator may have paused or resumed the sweep since its state was read. */
async function isOvertaken({ store, plan, state }: Tending): Promise<boolean> {
  return (await readState(store, plan.id))?.at !== state.at;
}

/** Enqueues the next round of work, or says how the sweep ends. */
async function nextRound(tending: Tending): Promise<End | undefined> {
  const { store, plan, state } = tending;
  const retriable = (work: Unfinished): boolean => mayTryAgain(work, state.launch);

  const preparations = await readPreparations(store, plan);
  const unprepared = unfinishedPreparations(plan, preparations);
  if (await offer(tending, "prepare", unprepared.filter(retriable))) return;
  if (unprepared.length > 0) {
    const reason = preparations.findLast((made) => made.status !== "completed")?.reason;
    return shortfall(unprepared, `${unprepared.length} preparations`, reason);
  }

  const attempts = await listAttempts(store, plan);
  const unfinished = unfinishedCells(plan, attempts);
  if (await offer(tending, "session", unfinished.filter(retriable))) return;

  await indexReceipts(store, plan, attempts);
  const unscored = state.launch.score ? await unscoredKeys(tending, attempts) : [];
  if (await offer(tending, "score", scoreBatches(plan, unscored))) return;

  if (unfinished.length > 0) {
    const cells = new Set(unfinished.map(({ name }) => Number(name)));
    const last = attempts.findLast(({ cell }) => cells.has(cell));
    const reason = last && (await readReceipt(store, last)).reason;
    return shortfall(unfinished, `${unfinished.length} of ${plan.cells.length} cells`, reason);
  }
  const [firstUnscored] = unscored;
  if (!firstUnscored) return { phase: "finished" };
  const why = await whyUnscored(tending, firstUnscored);
  return {
    phase: "incomplete",
    reason: `${unscored.length} sessions are not fully graded. ${why}`,
  };
}

async function whyUnscored({ store, plan }: Tending, key: string): Promise<string> {
  const last = await readReceipt(store, { key });
  const verdicts = (await readVerdicts(store, plan, "outline")).verdictsOf(last);
  return verdicts.find(({ retry, own }) => retry && !own)?.grade?.reason ?? "";
}

/** Work is left either because it kept failing, or because the budget had no room for it. */
function shortfall(left: Unfinished[], what: string, lastReason: string | undefined): End {
  const unaffordable = left.some(({ tried }) => (tried.at(-1)?.status ?? "not-run") === "not-run");
  if (unaffordable)
    return { phase: "out-of-budget", reason: `The budget has no room for ${what}.` };
  return { phase: "incomplete", reason: `${what} kept failing. The last fault: ${lastReason}` };
}

async function unscoredKeys({ store, plan }: Tending, attempts: Attempt[]): Promise<string[]> {
  const counted = countedAttempts(plan, attempts).filter(({ status }) => status !== "invalid");
  const { workFinder } = await import("../scoring/work.ts");
  const { workOn } = await workFinder(store, plan);
  const ids = new Set<string>();
  for await (const receipt of streamReceipts(store, plan, counted)) {
    if (workOn(receipt).length > 0) ids.add(receipt.id);
  }
  return counted.filter(({ id }) => ids.has(id)).map(({ key }) => key);
}

function scoreBatches(plan: Plan, keys: string[]): { lane: LaneName; task: Task }[] {
  const [lane = "free"] = judgeProviders(plan);
  const spread = Math.min(usualScoreBatch, Math.ceil(keys.length / 16));
  const size = Math.max(spread, Math.ceil(keys.length / mostScoreBatches));
  return Array.from({ length: keys.length && Math.ceil(keys.length / size) }, (_, batch) => ({
    lane,
    task: { kind: "score", receipts: keys.slice(batch * size, (batch + 1) * size) },
  }));
}

/** False when there is no work, or when the last round was this same work and changed nothing. */
async function offer(
  { board, plan, state, stillMine }: Tending,
  kind: Task["kind"],
  work: { lane: LaneName; task: Task }[],
): Promise<boolean> {
  const round = `${state.launch.id} ${kind}`;
  const fingerprint = sha256(JSON.stringify(work.map(({ task }) => task)));
  if (work.length === 0 || (await board.notes.get("rounds", round)) === fingerprint) return false;
  if (!(await stillMine())) return true;
  for (const name of postingOf(plan, state).lanes) {
    const tasks = work.filter(({ lane }) => lane === name).map(({ task }) => task);
    await laneOf(board, plan.id, name).add(tasks);
  }
  await board.notes.set("rounds", round, fingerprint, 7 * dayMs);
  return true;
}

async function close(tending: Tending): Promise<void> {
  const { board, plan, state, log } = tending;
  await notify(tending, plan, state);
  if (await isOvertaken(tending)) return;
  await unpost(board, postingOf(plan, state));
  log.info({ sweep: plan.id, phase: state.phase, reason: state.reason }, "sweep stopped");
}
