import { checkBudget } from "../budget/check.ts";
import { InputError } from "../errors.ts";
import { planWithStore, reusableFor } from "../learning/planning.ts";
import { type Log, openLog } from "../log.ts";
import type { Plan } from "../plan/plan.ts";
import { requireSandboxFits } from "../sandbox/host-fit.ts";
import { defaultStore } from "../settings.ts";
import { storeBlobs } from "../store/blobs.ts";
import { slug, sweepPrefix } from "../store/layout.ts";
import { stampedName } from "../store/records.ts";
import { withStore } from "../store/store.ts";
import { loadSuite } from "../suite/load.ts";
import type { SuiteOptions } from "../suite/options.ts";
import type { Budget, Suite } from "../suite/suite.ts";
import { type Conducting, conduct } from "./conduct.ts";
import { createSweep, refuseSecondRun } from "./control.ts";
import { providersOf } from "./postings.ts";
import { readPlan } from "./read.ts";
import { takeOver } from "./reuse.ts";
import { readState } from "./state.ts";
import { type SweepStatus, statusOf } from "./status.ts";
import { withYard, type Yard } from "./yard.ts";

export interface BudgetOptions {
  /** The sweep's cap in dollars, in place of the suite's. It includes what is spent already. */
  budget?: number;
  budgetCalls?: number;
  budgetTokens?: number;
  uncapped?: boolean;
}

export interface LaunchOptions
  extends BudgetOptions,
    Pick<
      Conducting,
      | "sandbox"
      | "image"
      | "spool"
      | "detach"
      | "signal"
      | "abort"
      | "onProgress"
      | "progressEveryMs"
    > {
  store?: string;
  redis?: string;
  concurrency?: number;
  score?: boolean;
  /** Where the gateway finds its keys. */
  env?: NodeJS.ProcessEnv;
  log?: Log;
  onLaunch?(plan: Plan): void;
}

export interface RunOptions extends LaunchOptions, SuiteOptions {
  id?: string;
  rehearse?: boolean;
  reuse?: string;
  /** The name of a stated hypothesis, which the plan will hold. */
  hypothesis?: string;
  /** Where a plugin suite's aggregate result goes. True is standard output. */
  json?: string | boolean;
}

export interface ResumeOptions extends LaunchOptions {
  force?: boolean;
  anyImage?: boolean;
}

export function budgetWith(budget: Budget, options: BudgetOptions): Budget {
  const { budget: usd, budgetCalls: calls, budgetTokens: tokens, uncapped } = options;
  if (!uncapped) {
    return {
      ...budget,
      usd: usd ?? budget.usd,
      calls: calls ?? budget.calls,
      tokens: tokens ?? budget.tokens,
    };
  }
  if ((usd ?? calls ?? tokens) !== undefined)
    throw new InputError("Give a budget or --uncapped, not both.");
  return { session: budget.session, pool: budget.pool, uncapped };
}

function newSweepId(suite: Suite): string {
  const [, date, time, random] = /^(\d{8})T(\d{6}).*-(.{4})/.exec(stampedName()) ?? [];
  return `${slug(suite.name)}-${date}-${time}-${random}`;
}

/** Plans a suite, runs it and scores it. */
export async function runSweep(path: string, options: RunOptions = {}): Promise<SweepStatus> {
  const { rehearse = false, sandbox = "docker" } = options;
  const { suite, blobs } = await loadSuite(path, options);
  try {
    const id = options.id ?? newSweepId(suite);
    sweepPrefix(id);
    if (options.json && suite.origin !== "plugin-eval") {
      throw new InputError("--json is for plugin suites. Use `sweepyard report ID --format json`.");
    }
    const budget = budgetWith(suite.budget, options);
    const plan = await withStore(options.store ?? defaultStore, (store) =>
      planWithStore(store, { ...suite, budget }, { ...options, id, rehearse, sandbox }),
    );
    requireSandboxFits(plan);
    await checkBudget(plan, budget, { rehearse });
    return await inYard(options, async (yard) => {
      const reusable = options.reuse && (await reusableFor(yard.store, plan, options.reuse));
      const before = async (): Promise<void> => {
        await storeBlobs(yard.store, blobs, blobs.hashes());
        if (!(await createSweep(yard, plan))) {
          const advice = plan.hypothesis
            ? "A hypothesis cannot be added afterwards. Choose another --id."
            : `Choose another --id, or: sweepyard resume ${id}`;
          throw new InputError(`There is a sweep ${id} already. ${advice}`);
        }
        await claimIfPaid(yard, plan);
        if (reusable) await takeOver(yard.store, plan, reusable);
      };
      return see(yard, plan, options, { budget, score: options.score ?? true }, before);
    });
  } finally {
    blobs.close();
  }
}

/** Runs what a sweep still lacks. It needs no copy of the suite. */
export function resumeSweep(id: string, options: ResumeOptions = {}): Promise<SweepStatus> {
  return inYard(options, async (yard) => {
    const plan = await readPlan(yard.store, id);
    const last = (await readState(yard.store, id))?.launch;
    const budget = budgetWith(last?.budget ?? plan.budget, options);
    await checkBudget(plan, budget, plan);
    if (!options.force) await refuseSecondRun(yard, plan);
    await claimIfPaid(yard, plan, options.force);
    const { score = true, anyImage } = options;
    return see(yard, plan, options, { budget, score, anyImage, schedule: last?.schedule });
  });
}

async function claimIfPaid({ gateway, board }: Yard, plan: Plan, force?: boolean): Promise<void> {
  if (providersOf(plan).length > 0) await gateway.claim(plan, { fleet: board.fleet, force });
}

function inYard<Result>(
  options: LaunchOptions,
  use: (yard: Yard) => Promise<Result>,
): Promise<Result> {
  const { store = defaultStore, redis, env, log = openLog("silent") } = options;
  return withYard({ store, redis, env, log }, use);
}

async function see(
  yard: Yard,
  plan: Plan,
  options: LaunchOptions,
  launch: Conducting["launch"],
  before?: Conducting["before"],
): Promise<SweepStatus> {
  await conduct(yard, plan, {
    ...options,
    concurrency: options.concurrency ?? 4,
    launch: { ...launch, image: launch.anyImage ? undefined : options.image },
    before,
    onLaunch: () => options.onLaunch?.(plan),
  });
  return statusOf(yard, plan);
}
