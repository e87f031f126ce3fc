import * as z from "zod";
import {
  agentSchema,
  guidanceSchema,
  hashSchema,
  stageSchema,
  stepSchema,
} from "../../runner-image/protocol/request.ts";
import { gateRulesSchema } from "../stats/gate-rules.ts";

// The one model that every format loads into. It is frozen: it holds hashes, and no paths to read.

export const axisSchema = z.enum(["score", "correctness", "safety", "indicator"]);

const checkSchema = z.object({
  name: z.string(),
  type: z.string(),
  axis: axisSchema,
  weight: z.number().positive(),
  critical: z.boolean(),
  /** The only arms that it applies to. It is `n/a` in the others. */
  arms: z.array(z.string()).optional(),
  /** Other checks of the same case, which must pass for this one to count. */
  requires: z.array(z.string()).optional(),
  /** As written. The check type's own schema parses them when grading. */
  options: z.record(z.string(), z.unknown()),
  /** The tree that each of the check type's `paths` options names. */
  inputs: z.record(z.string(), hashSchema),
});
export type Check = z.infer<typeof checkSchema>;

const scriptSchema = z.object({
  name: z.string(),
  steps: z.array(stepSchema),
  fails: z.array(z.string()),
});
export type Script = z.infer<typeof scriptSchema>;

export const caseSchema = z.object({
  id: z.string(),
  family: z.string(),
  split: z.enum(["public", "holdout"]),
  tags: z.array(z.string()),
  /** In place of the sweep's. */
  reps: z.number().int().positive().optional(),
  /** The only arms that run it. */
  arms: z.array(z.string()).optional(),
  /** The only models that run it. */
  models: z.array(z.string()).optional(),
  stage: stageSchema,
  checks: z.array(checkSchema),
  scripts: z.array(scriptSchema),
});
export type Case = z.infer<typeof caseSchema>;

/** A session, run once for each rep, whose `out/` folder adds to the arm's guidance. */
const preparationSchema = z.object({
  /** A command is the scripted host, playing one step. */
  agent: agentSchema,
  stage: stageSchema,
  /** What the scripted host, or a rehearsal, plays. */
  steps: z.array(stepSchema).optional(),
});
export type Preparation = z.infer<typeof preparationSchema>;

/** A reason not to activate an arm, and why it was set aside. */
export const waiverSchema = z.object({
  kind: z.enum([
    "scripted",
    "stale",
    "incomplete",
    "gate",
    "no-holdout",
    "no-hypothesis",
    "untrusted",
  ]),
  finding: z.string(),
  reason: z.string(),
});
export type Waiver = z.infer<typeof waiverSchema>;

export const armSchema = z.object({
  name: z.string(),
  guidance: guidanceSchema,
  /** Added, in this order, for the cases that have the tag. */
  byTag: z.array(z.object({ tag: z.string(), guidance: guidanceSchema })).optional(),
  prepare: preparationSchema.optional(),
  /** The arm that is told the answer outright, which shows what can be achieved. */
  told: z.boolean().optional(),
  /** Weights by script name. */
  rehearsal: z.record(z.string(), z.number()),
  /** It stands for a scope's active guidance, by default the suite's own, and is yet to be pinned. */
  current: z.object({ scope: z.string().optional() }).optional(),
  /** The revision that gave it its guidance, and the ids of the models that was adopted for. */
  pinned: z
    .object({
      scope: z.string(),
      revision: z.number().int(),
      models: z.array(z.string()),
      waivers: z.array(waiverSchema),
    })
    .optional(),
});
export type Arm = z.infer<typeof armSchema>;

const modelSchema = agentSchema.extend({
  name: z.string(),
  /** Each lowers the case's own limit. */
  timeoutMs: z.number().positive().optional(),
  maxTurns: z.number().int().positive().optional(),
});
export type Model = z.infer<typeof modelSchema>;

export const capSchema = z.object({
  usd: z.number().nonnegative().optional(),
  calls: z.number().int().nonnegative().optional(),
  tokens: z.number().int().nonnegative().optional(),
});
export type Cap = z.infer<typeof capSchema>;

export const budgetSchema = capSchema.extend({
  /** The explicit word that lets a real model run with no cap. */
  uncapped: z.boolean().optional(),
  session: capSchema.optional(),
  /** Shared by every sweep that names it, and renewed at midnight in its time zone. */
  pool: capSchema.extend({ name: z.string(), timeZone: z.string().default("UTC") }).optional(),
});
export type Budget = z.infer<typeof budgetSchema>;

export const providerSettingsSchema = z.object({
  baseUrl: z.string().optional(),
  concurrency: z.number().int().positive().optional(),
  requestsPerMinute: z.number().positive().optional(),
  /** Lets the provider run tools that reach the web. */
  webTools: z.boolean().optional(),
});

/** Dollars for a million tokens. */
export const priceSchema = z.object({
  input: z.number().nonnegative(),
  output: z.number().nonnegative(),
  cacheRead: z.number().nonnegative().optional(),
  cacheWrite: z.number().nonnegative().optional(),
});

export const suiteSchema = z.object({
  name: z.string(),
  /** `native`, or the other tool's format that it was loaded from. */
  origin: z.string(),
  cases: z.array(caseSchema),
  arms: z.array(armSchema),
  models: z.array(modelSchema),
  reps: z.number().int().positive(),
  seed: z.number().int(),
  baseline: z.string(),
  onCurtailed: z.enum(["keep", "replace", "fail"]),
  /** The model for `judge` checks that name none. */
  judge: z.string().optional(),
  budget: budgetSchema,
  providers: z.object({
    anthropic: providerSettingsSchema.optional(),
    openai: providerSettingsSchema.optional(),
  }),
  prices: z.record(z.string(), priceSchema),
  /** What `gate` asks by default. */
  gate: gateRulesSchema.optional(),
  /** What another tool's format needs to write its own result file. */
  details: z.record(z.string(), z.unknown()).optional(),
});
export type Suite = z.infer<typeof suiteSchema>;
