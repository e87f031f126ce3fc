import { checkBudget } from "../budget/check.ts";
import { estimate } from "../budget/estimate.ts";
import { InputError } from "../errors.ts";
import { pinCurrent } from "../learning/adoption/revisions.ts";
import { planWithStore } from "../learning/planning.ts";
import { countCells, requireRunnable } from "../plan/make-plan.ts";
import type { StoreOptions } from "../settings.ts";
import { describeDetectableGap, detectableGap } from "../stats/detectable-gap.ts";
import { StoredBlobs } from "../store/blobs.ts";
import { type Store, withStore } from "../store/store.ts";
import { loadSuite } from "../suite/load.ts";
import type { SuiteOptions } from "../suite/options.ts";
import type { Suite } from "../suite/suite.ts";
import { readPlan } from "../sweep/read.ts";
import { print, printJson, tell } from "../terminal.ts";
import { armDifferences } from "./arm-differences.ts";
import {
  armsText,
  budgetText,
  casesText,
  estimateText,
  matrixText,
  modelsText,
} from "./plan-text.ts";
import { reuseOutlook, reuseText } from "./reuse-outlook.ts";

export interface PlanOptions extends SuiteOptions, StoreOptions {
  json?: boolean;
  budget?: number;
  concurrency: number;
  reuse?: string;
  hypothesis?: string;
}

/** Why `run` would not start as things stand. A flag of `run` may settle each, so none is fatal. */
async function refusalsOf(suite: Suite): Promise<string[]> {
  const conditions = [
    async () => requireRunnable(suite, false),
    () => checkBudget(suite, suite.budget, { rehearse: false }),
  ];
  const outcomes = await Promise.allSettled(conditions.map((condition) => condition()));
  return outcomes.flatMap((outcome) => {
    if (outcome.status === "fulfilled") return [];
    if (outcome.reason instanceof InputError) return outcome.reason.message;
    throw outcome.reason;
  });
}

/** A pinned arm's trees are in the store, and the others' are with the suite. */
async function loadPinned(store: Store, path: string, options: SuiteOptions) {
  const { suite: written, blobs } = await loadSuite(path, options);
  const [own, stored] = [new Set(blobs.hashes()), new StoredBlobs(store)];
  try {
    const suite = await pinCurrent(store, written);
    const file = (hash: string) => (own.has(hash) ? blobs : stored).file(hash);
    return { suite, differences: await armDifferences(suite, { file }) };
  } finally {
    blobs.close();
    stored.close();
  }
}

/** It takes the new sweep to run as the earlier one did, since no other could reuse it. */
async function reuseOf(store: Store, suite: Suite, { reuse, hypothesis }: PlanOptions) {
  if (reuse === undefined) return undefined;
  const plan = await planWithStore(store, suite, { ...(await readPlan(store, reuse)), hypothesis });
  return reuseOutlook(store, plan, reuse);
}

export function planCommand(path: string, options: PlanOptions): Promise<void> {
  return withStore(options.store, (store) => showPlan(store, path, options));
}

async function showPlan(store: Store, path: string, options: PlanOptions): Promise<void> {
  const { suite: loaded, differences } = await loadPinned(store, path, options);
  const budget = { ...loaded.budget, usd: options.budget ?? loaded.budget.usd };
  const suite = { ...loaded, budget };
  const cells = countCells(suite);
  const gap = detectableGap(suite.cases.map(({ family, reps = suite.reps }) => ({ family, reps })));
  const expected = await estimate(store, suite);
  const reuse = await reuseOf(store, suite, options);
  const refusals = await refusalsOf(suite);

  if (options.json) {
    const cases = suite.cases.map(({ id, family, split, tags, checks, stage }) => ({
      ...{ id, family, split, tags, fixture: stage.fixture },
      checks: checks.map(({ name, type, axis, weight }) => ({ name, type, axis, weight })),
    }));
    const { name, origin, reps, baseline } = suite;
    const arms = suite.arms.map((arm) => arm.name);
    const models = suite.models.map((model) => model.name);
    const outlook = {
      differences,
      detectableGap: gap,
      budget,
      estimate: expected ?? null,
      refusals,
      reuse,
    };
    printJson({ name, origin, cells, cases, arms, models, reps, baseline, ...outlook }, 2);
  } else {
    const outlook = [
      describeDetectableGap(gap),
      budgetText(suite),
      estimateText(expected, options.concurrency),
      ...(reuse ? [reuseText(reuse)] : []),
    ];
    const lists = [casesText(suite), modelsText(suite), armsText(suite, differences)];
    print([matrixText(suite, cells), ...lists, outlook.join("\n")].join("\n\n"));
  }
  for (const refusal of refusals) tell(`\`run\` would refuse this: ${refusal}`);
}
