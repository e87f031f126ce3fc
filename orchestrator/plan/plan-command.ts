import { checkBudget } from "../budget/check.ts";
import { estimate } from "../budget/estimate.ts";
import type { StoreOptions } from "../cli/options.ts";
import type { SuiteOptions } from "../cli/suite-options.ts";
import { InputError } from "../errors.ts";
import { describeDetectableGap, detectableGap } from "../stats/detectable-gap.ts";
import { withStore } from "../store/store.ts";
import { loadSuite } from "../suite/load.ts";
import type { Suite } from "../suite/suite.ts";
import { print, printJson, tell } from "../terminal.ts";
import { armDifferences } from "./arm-differences.ts";
import { countCells, requireRunnable } from "./make-plan.ts";
import {
  armsText,
  budgetText,
  casesText,
  estimateText,
  matrixText,
  modelsText,
} from "./plan-text.ts";

export interface PlanOptions extends SuiteOptions, StoreOptions {
  json?: boolean;
  budget?: number;
  concurrency: number;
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

export async function planCommand(path: string, options: PlanOptions): Promise<void> {
  const { suite: loaded, blobs } = await loadSuite(path, options);
  const differences = await armDifferences(loaded, blobs).finally(() => blobs.close());
  const budget = { ...loaded.budget, usd: options.budget ?? loaded.budget.usd };
  const suite = { ...loaded, budget };
  const cells = countCells(suite);
  const gap = detectableGap(suite.cases.map(({ family, reps = suite.reps }) => ({ family, reps })));
  const expected = await withStore(options.store, (store) => estimate(store, suite));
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
    };
    printJson({ name, origin, cells, cases, arms, models, reps, baseline, ...outlook }, 2);
  } else {
    const outlook = [
      describeDetectableGap(gap),
      budgetText(suite),
      estimateText(expected, options.concurrency),
    ];
    const lists = [casesText(suite), modelsText(suite), armsText(suite, differences)];
    print([matrixText(suite, cells), ...lists, outlook.join("\n")].join("\n\n"));
  }
  for (const refusal of refusals) tell(`\`run\` would refuse this: ${refusal}`);
}
