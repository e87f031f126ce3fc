import * as z from "zod";
import { counted } from "../../graders/counted.ts";
import { InputError } from "../errors.ts";
import { learningNotes } from "../learning/report-notes.ts";
import { trustSchema } from "../learning/review/trust.ts";
import type { Plan } from "../plan/plan.ts";
import { type AnalysisOptions, analyse, analysisSchema } from "../stats/analysis.ts";
import { groupBy } from "../stats/lists.ts";
import { isScored, keyOf, type Row } from "../stats/rows.ts";
import { sessionScore } from "../stats/score.ts";
import type { Store } from "../store/store.ts";
import { readPlan } from "../sweep/read.ts";
import { receiptSchema } from "../sweep/receipt.ts";
import { compareWithEarlier, earlierSchema } from "./across-sweeps.ts";
import { cautionsOfAnalysis, cautionsOfRows, cautionsOfSweep } from "./cautions.ts";
import { changesBetween, describeChanges, inputsOf } from "./changes.ts";
import { diagnosticSchema, diagnosticsOf, replacedAttempts } from "./diagnostics.ts";
import { findingOf } from "./finding.ts";
import { scopeOfRows, scopeOfSweep, scopeSchema } from "./scope.ts";
import { readSweepRows, type SweepRows } from "./sweep-rows.ts";
import { trendSchema } from "./trend.ts";

const sessionSchema = receiptSchema
  .pick({ id: true, case: true, arm: true, model: true, rep: true, status: true })
  .extend({
    startedAt: z.string(),
    reusedFrom: z.string().nullable(),
    score: z.number().nullable(),
  });

/** What every format draws. It holds no request, transcript or verdict's reason. */
export const reportSchema = z.object({
  format: z.literal(1),
  title: z.string(),
  finding: z.string(),
  /** What a reader must know before trusting the finding. Show them next to it. */
  cautions: z.array(z.string()),
  scope: scopeSchema,
  ...analysisSchema.shape,
  /** This and `sessions` are empty for a rows file. */
  diagnostics: z.array(diagnosticSchema),
  /** The attempts that count. */
  sessions: z.array(sessionSchema),
  /** Of each judged check's grader, by reviewers' labels. */
  trust: z.array(trustSchema),
  earlier: earlierSchema.optional(),
  trend: trendSchema.optional(),
});
export type Report = z.infer<typeof reportSchema>;

export interface ReportOptions extends Omit<AnalysisOptions, "replaced"> {
  /** Leaves `sessions` empty, for a format that does not list them. */
  withoutSessions?: boolean;
  /** An earlier sweep to set beside this one. */
  against?: string;
  /** The earlier sweep whose result this one was run to re-check. */
  recheckOf?: string;
}

export function reportOnRows(
  source: string,
  rows: readonly Row[],
  options: AnalysisOptions = {},
): Report {
  const analysis = analyse(rows, options);
  return {
    format: 1,
    title: source,
    finding: findingOf(analysis),
    cautions: [...cautionsOfRows(rows), ...cautionsOfAnalysis(analysis)],
    scope: scopeOfRows(source, rows),
    ...analysis,
    diagnostics: [],
    sessions: [],
    trust: [],
  };
}

function sessionsOf({ counted, rows }: SweepRows): Report["sessions"] {
  const bySession = groupBy(rows.filter(isScored), (row) => row.session);
  return counted.map((receipt) => ({
    id: receipt.id,
    case: receipt.case,
    arm: receipt.arm,
    model: receipt.model,
    rep: receipt.rep,
    status: receipt.status,
    startedAt: receipt.startedAt,
    reusedFrom: receipt.reusedFrom?.sweep ?? null,
    score: sessionScore(bySession.get(receipt.id) ?? []),
  }));
}

async function reportOnSweepRows(
  store: Store,
  sweep: SweepRows,
  options: ReportOptions,
): Promise<Report> {
  const { plan, rows } = sweep;
  if (rows.length === 0) throw new InputError(`Sweep ${plan.id} has no checks to report on.`);
  const replaced = groupBy(replacedAttempts(sweep), ({ model, arm }) => keyOf(model, arm));
  const ran = (name: string | undefined) =>
    rows.some(({ arm }) => arm === name) ? name : undefined;
  const analysis = analyse(rows, {
    ...options,
    baseline: options.baseline ?? ran(plan.baseline),
    told: options.told ?? ran(plan.arms.find(({ told }) => told)?.name),
    replaced: (model, arm) => replaced.get(keyOf(model, arm))?.length ?? 0,
  });
  const { cautions, trust } = await learningNotes(store, sweep);
  return {
    format: 1,
    title: `${plan.name}: sweep ${plan.id}`,
    finding: findingOf(analysis),
    cautions: [...cautionsOfSweep(sweep), ...cautionsOfAnalysis(analysis), ...cautions],
    scope: scopeOfSweep(sweep),
    ...analysis,
    diagnostics: diagnosticsOf(sweep),
    sessions: options.withoutSessions ? [] : sessionsOf(sweep),
    trust,
  };
}

/** A reused session keeps its start and its evidence, through however many sweeps it passes. */
function sessionsInBoth(sweep: SweepRows, earlier: SweepRows): Set<string | undefined> {
  const drawOf = ({ startedAt, evidence, inputs }: SweepRows["counted"][number]) =>
    keyOf(startedAt, evidence?.sha256 ?? "", inputs.session);
  const draws = new Set(earlier.counted.map(drawOf));
  return new Set(sweep.counted.flatMap((one) => (draws.has(drawOf(one)) ? one.id : [])));
}

function without(sweep: SweepRows, sessions: ReadonlySet<string | undefined>): SweepRows {
  const rows = sweep.rows.map(
    (row): Row =>
      sessions.has(row.session) ? { ...row, status: "missing", verdict: "unknown" } : row,
  );
  return { ...sweep, rows, counted: sweep.counted.filter(({ id }) => !sessions.has(id)) };
}

export async function reportOnSweep(
  store: Store,
  plan: Plan,
  options: ReportOptions = {},
): Promise<Report> {
  const source = options.recheckOf ?? options.against;
  const whole = await readSweepRows(store, plan);
  if (source === undefined) return reportOnSweepRows(store, whole, options);

  const before = await readSweepRows(store, await readPlan(store, source));
  const recheck = options.recheckOf !== undefined;
  const shared = sessionsInBoth(whole, before);
  // The draws that prompted a re-check were picked for looking wrong, so they cannot also settle it.
  const sweep = recheck ? without(whole, shared) : whole;
  const report = await reportOnSweepRows(store, sweep, options);
  const changes = changesBetween(inputsOf(before), inputsOf(whole));
  const cautions = describeChanges(source, changes);
  if (shared.size > 0) {
    const fate = recheck ? ", so the re-check counts them as missing" : "";
    cautions.push(`${source} holds ${counted(shared.size, "session")} of this sweep too${fate}.`);
  }
  return {
    ...report,
    cautions: [...report.cautions, ...cautions],
    earlier: {
      source,
      recheck,
      changes,
      arms: compareWithEarlier(sweep.rows, before.rows, shared),
    },
  };
}
