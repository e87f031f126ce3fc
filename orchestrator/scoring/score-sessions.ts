import pLimit from "p-limit";
import pMap from "p-map";
import { isJudge } from "../../graders/judge-model.ts";
import type { Gateway } from "../gateway/gateway.ts";
import type { Plan } from "../plan/plan.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { Blobs } from "../store/blobs.ts";
import { storeConcurrency } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import type { Receipt } from "../sweep/receipt.ts";
import { judgeThrough } from "./ask-judge.ts";
import {
  type CheckGrade,
  type GradingContext,
  sessionGrader,
  unknownFrom,
  versionOf,
} from "./grade-session.ts";
import type { DefinedCheck } from "./grading.ts";
import { readEvidence, UnreadableEvidence } from "./read-evidence.ts";
import { isMoot, sessionOf } from "./rules.ts";
import type { StoredVerdict } from "./stored-verdicts.ts";
import { type Work, workFinder } from "./work.ts";

export interface ScoringRun {
  store: Store;
  plan: Plan;
  receipts: readonly Receipt[];
  blobs: Blobs;
  /** Called at most once, and only if a check runs code. The caller closes what it returns. */
  sandbox(): Promise<Sandbox>;
  gateway: Gateway;
  labels: Record<string, string>;
  /** How many containers and judges work at once. */
  concurrency: number;
  signal: AbortSignal;
  /** Repeats a write through an outage, so that a judge's paid answer is not lost to one. */
  persist?(write: () => Promise<void>): Promise<void>;
}

export interface Scored {
  /** Sessions that needed grading, and now need none. */
  graded: number;
  /** Sessions that still do, because of an outage, the budget or the signal. */
  pending: number;
  /** Why, each reason once. */
  reasons: string[];
}

const verdictsInBatch = 2000;
const longestUnsavedMs = 20_000;
const bytesInFlight = 64 * 1024 * 1024;

/** Grades what has no stored verdict. On the signal, it saves what it has and returns. */
export async function scoreSessions(run: ScoringRun): Promise<Scored> {
  const { store, plan, signal, persist = (write) => write() } = run;
  const { workOn, stored } = await workFinder(store, plan);
  const work = run.receipts.flatMap(workOn);
  const context = limitedContext(run);
  const reasons = new Set<string>();
  const unsaved: StoredVerdict[] = [];
  let savedAt = Date.now();
  let graded = 0;

  async function save(): Promise<void> {
    savedAt = Date.now();
    const batch = unsaved.splice(0);
    await persist(() => stored.write(batch)).catch((error) => {
      unsaved.push(...batch);
      throw error;
    });
  }

  async function score({ receipt, evidence, task, checks }: Work): Promise<void> {
    if (signal.aborted) return;
    const grader = await readEvidence(store, receipt).then(
      (found) => sessionGrader(context, task, found, receipt.status === "completed"),
      (error) =>
        async (defined: DefinedCheck, answers: CheckGrade["answers"]): Promise<CheckGrade> => ({
          answers,
          version: versionOf(defined),
          ...unknownFrom(error, error instanceof UnreadableEvidence),
        }),
    );
    const fresh = new Map<string, CheckGrade>();
    const find = ({ definition }: DefinedCheck) =>
      fresh.get(definition) ?? stored.find(evidence, definition);
    for (const defined of checks) {
      const { check, definition } = defined;
      if (fresh.has(definition) || isMoot(task, sessionOf(plan, receipt), defined, find)) continue;
      const result = await grader(defined, find(defined)?.answers);
      fresh.set(definition, result);
      const isPaid = Boolean(result.grade.votes ?? result.answers);
      // A command that the signal killed says nothing about the session.
      if (signal.aborted && !isPaid) return;
      const names = { session: receipt.id, check: check.name };
      unsaved.push({ format: 1, evidence, definition, ...names, ...result });
      if (result.retry) reasons.add(result.grade.reason);
      const isDue = unsaved.length >= verdictsInBatch || Date.now() - savedAt > longestUnsavedMs;
      if (isPaid || isDue) await save();
    }
    if (![...fresh.values()].some(({ retry }) => retry)) graded++;
  }

  await pMap(work, score, { concurrency: sessionsAtOnce(work, run.concurrency) }).finally(save);
  return { graded, pending: work.length - graded, reasons: [...reasons] };
}

function sessionsAtOnce(work: Work[], concurrency: number): number {
  // A judgement that is half made is money at risk, so few are begun at a time.
  if (work.some(({ checks }) => checks.some(({ check }) => isJudge(check.type))))
    return concurrency;
  const sizes = work.map(({ receipt }) => receipt.evidence?.bytes ?? 0);
  const largest = sizes.reduce((most, size) => Math.max(most, size), 1);
  return Math.max(concurrency, Math.min(storeConcurrency, Math.ceil(bytesInFlight / largest)));
}

/** Evidence is fetched many at a time, but containers and judges keep to `concurrency`. */
function limitedContext(run: ScoringRun): GradingContext {
  const { blobs, labels, signal } = run;
  const limit = pLimit(run.concurrency);
  const ask = judgeThrough(run.gateway, run.plan, signal);
  const inTurn = <Result>(work: () => Promise<Result>): Promise<Result> =>
    limit(() => {
      signal.throwIfAborted();
      return work();
    });
  let sandbox: Promise<Sandbox> | undefined;
  return {
    blobs,
    labels,
    signal,
    ask: (question) => inTurn(() => ask(question)),
    runCommand: (command) =>
      inTurn(async () => {
        sandbox ??= run.sandbox();
        return (await sandbox).runCommand(command);
      }),
  };
}
