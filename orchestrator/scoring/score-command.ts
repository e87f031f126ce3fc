import { counted } from "../../graders/counted.ts";
import { ServiceError } from "../errors.ts";
import { openLog } from "../log.ts";
import type { Plan } from "../plan/plan.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { RedisOptions, SandboxOptions, StoreOptions } from "../settings.ts";
import { StoredBlobs, storeBlobs } from "../store/blobs.ts";
import { hashOf } from "../store/hash.ts";
import type { Store } from "../store/store.ts";
import type { SuiteOptions } from "../suite/options.ts";
import { countedAttempts } from "../sweep/counted.ts";
import { readPlan, readReceipts } from "../sweep/read.ts";
import type { BudgetOptions } from "../sweep/run.ts";
import { withYard, type Yard } from "../sweep/yard.ts";
import { tell } from "../terminal.ts";
import { containerLabels } from "../worker/reaper.ts";
import { type Grading, gradingSchema, readGrading, writeGrading } from "./grading.ts";
import { interruptible } from "./interruptible.ts";
import { judgeProviders } from "./judges.ts";
import { regrading } from "./regrading.ts";
import { type Scored, scoreSessions } from "./score-sessions.ts";

export interface ScoreOptions
  extends BudgetOptions,
    StoreOptions,
    RedisOptions,
    SandboxOptions,
    SuiteOptions {
  concurrency: number;
  liveJudge?: boolean;
  force?: boolean;
}

async function gradingAt(
  store: Store,
  plan: Plan,
  inForce: Grading,
  path: string,
  options: SuiteOptions,
): Promise<Grading> {
  const { loadSuite } = await import("../suite/load.ts");
  const { suite, blobs } = await loadSuite(path, options);
  try {
    const grading = regrading(plan, inForce, suite);
    const ids = new Set(plan.cases.map(({ id }) => id));
    const checks = suite.cases.flatMap((task) => (ids.has(task.id) ? task.checks : []));
    await storeBlobs(
      store,
      blobs,
      checks.flatMap(({ inputs }) => Object.values(inputs)),
    );
    for (const { id } of suite.cases) ids.delete(id);
    if (ids.size > 0) tell(`These cases keep the checks that they had: ${[...ids].join(", ")}.`);
    return grading;
  } finally {
    blobs.close();
  }
}

async function scoreSweep(yard: Yard, plan: Plan, options: ScoreOptions): Promise<Scored> {
  const { store, gateway } = yard;
  const receipts = countedAttempts(plan, await readReceipts(store, plan));
  const blobs = new StoredBlobs(store);
  let opened: Sandbox | undefined;
  async function sandbox(): Promise<Sandbox> {
    const { openSandbox } = await import("../sandbox/open-sandbox.ts");
    opened = await openSandbox({ kind: options.sandbox, image: options.image });
    return opened;
  }
  const labels = containerLabels(plan.id);
  const run = {
    store,
    plan,
    receipts,
    blobs,
    sandbox,
    gateway,
    labels,
    concurrency: options.concurrency,
  };
  try {
    const message = `Stopped. \`sweepyard score ${plan.id}\` goes on from here.`;
    return await interruptible(message, (signal) => scoreSessions({ ...run, signal }));
  } finally {
    await opened?.close();
    blobs.close();
  }
}

const mostReasons = 5;

export function scoreCommand(
  id: string,
  path: string | undefined,
  options: ScoreOptions,
): Promise<void> {
  return withYard({ ...options, log: openLog("silent") }, async (yard) => {
    const { store } = yard;
    const plan = await readPlan(store, id);
    const inForce = gradingSchema.parse(await readGrading(store, plan));
    const edited = path ? await gradingAt(store, plan, inForce, path, options) : inForce;
    const grading = gradingSchema.parse({
      ...edited,
      judge: options.judgeModel ?? edited.judge,
      liveJudge: options.liveJudge ?? edited.liveJudge,
    });
    if (judgeProviders(plan, grading).length > 0) {
      const { openJudgeBudget } = await import("./judge-budget.ts");
      await openJudgeBudget(yard, plan, options);
    }
    if (hashOf(grading) !== hashOf(inForce)) {
      await writeGrading(store, plan, { ...grading, createdAt: new Date().toISOString() });
    }

    const { graded, pending, reasons } = await scoreSweep(yard, plan, options);
    if (graded + pending === 0) {
      const advice = path ? "" : ` \`sweepyard score ${id} PATH\` applies edited checks.`;
      return tell(`Every session of ${id} that counts has its verdicts already.${advice}`);
    }
    tell(`Graded ${counted(graded, "session")} of ${id}, and ran none.`);
    if (pending === 0) return;
    const why = reasons.slice(0, mostReasons).map((reason) => `\n  ${reason}`);
    throw new ServiceError(
      `Some checks of ${counted(pending, "session")} are unknown until \`sweepyard score ${id}\` is run again:${why.join("")}`,
    );
  });
}
