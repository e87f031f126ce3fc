import pMap from "p-map";
import { InputError, ServiceError } from "../errors.ts";
import { openLog } from "../log.ts";
import { judgeThrough } from "../scoring/ask-judge.ts";
import { interruptible } from "../scoring/interruptible.ts";
import { openJudgeBudget } from "../scoring/judge-budget.ts";
import type { RedisOptions, StoreOptions } from "../settings.ts";
import { type Blobs, StoredBlobs } from "../store/blobs.ts";
import { loadSuite } from "../suite/load.ts";
import { neededPreparations, readPreparations, variantOf } from "../sweep/preparations.ts";
import { readPlan } from "../sweep/read.ts";
import type { BudgetOptions } from "../sweep/run.ts";
import { withYard, type Yard } from "../sweep/yard.ts";
import { print, printJson } from "../terminal.ts";
import { auditVariant } from "./audit.ts";
import { type Audit, auditText } from "./audit-text.ts";
import { byListedQuotes, byModel, type Labeller } from "./labels.ts";
import { type Preferences, readPreferences } from "./preferences.ts";
import type { Variant } from "./variants.ts";

export interface AuditOptions extends StoreOptions, RedisOptions, BudgetOptions {
  suite?: string;
  sweep?: string;
  judgeModel?: string;
  allowRead?: string[];
  force?: boolean;
  json?: boolean;
}

async function auditOf(
  { labelledBy, preferences }: Preferences,
  variants: Variant[],
  blobs: Blobs,
  judge?: { model: string; labeller: Labeller },
): Promise<Omit<Audit, "scripted">> {
  const listed = `${labelledBy ? `${labelledBy}-labelled, ` : ""}by the quotes listed beforehand`;
  const labeller = judge?.labeller ?? byListedQuotes;
  const audit = (variant: Variant) => auditVariant(variant, preferences, blobs, labeller);
  return {
    labelling: judge ? `model-labelled, by ${judge.model}` : listed,
    preferences: preferences.map(({ name }) => name),
    variants: await pMap(variants, audit, { concurrency: 1 }),
  };
}

async function auditSuite(file: string, path: string, options: AuditOptions): Promise<Audit> {
  // Private cases hold no guidance, so the audit needs no access to them.
  const { suite, blobs } = await loadSuite(path, { allowRead: options.allowRead, split: "public" });
  try {
    const variants = suite.arms.map((arm) => ({ arm }));
    return { ...(await auditOf(readPreferences(file, suite), variants, blobs)), scripted: false };
  } finally {
    blobs.close();
  }
}

async function auditSweep(
  file: string,
  id: string,
  yard: Yard,
  options: AuditOptions,
): Promise<Audit> {
  const plan = await readPlan(yard.store, id);
  const preferences = readPreferences(file, plan);
  const [needed, made] = [neededPreparations(plan), await readPreparations(yard.store, plan)];
  const variants = plan.arms.flatMap((arm): Variant[] => {
    if (!arm.prepare) return [{ arm }];
    return needed
      .filter(({ name }) => name === arm.name)
      .map(({ rep }) => ({ arm, rep, prepared: variantOf(made, arm.name, rep)?.guidance }));
  });

  const model = options.judgeModel;
  if (model) await openJudgeBudget(yard, plan, options);
  const blobs = new StoredBlobs(yard.store);
  const audit = await interruptible("Stopped.", (signal) => {
    const ask = judgeThrough(yard.gateway, plan, signal);
    const judge = model ? { model, labeller: byModel(ask, model) } : undefined;
    return auditOf(preferences, variants, blobs, judge);
  }).finally(() => blobs.close());
  return { ...audit, scripted: plan.rehearse && needed.length > 0 };
}

function auditWith(file: string, options: AuditOptions): Promise<Audit> {
  const { suite, sweep, judgeModel, redis } = options;
  if (suite) return auditSuite(file, suite, options);
  if (!sweep) throw new InputError("Say what to audit: --suite PATH or --sweep ID.");
  // Redis holds the budget's counter, which only a model needs.
  const services = { ...options, redis: judgeModel ? redis : undefined, log: openLog("silent") };
  return withYard(services, (yard) => auditSweep(file, sweep, yard, options));
}

export async function auditCommand(file: string, options: AuditOptions): Promise<void> {
  const audit = await auditWith(file, options);
  if (options.json) printJson(audit, 2);
  else print(auditText(audit));
  if (audit.variants.some(({ labels }) => labels.some(({ label }) => label === "unknown"))) {
    throw new ServiceError("The audit is incomplete: some labels are unknown.");
  }
}
