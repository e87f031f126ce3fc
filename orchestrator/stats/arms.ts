import * as z from "zod";
import { axisSchema } from "../suite/suite.ts";
import { countVerdicts, verdictCountsSchema } from "./checks.ts";
import { detectableGap, detectableGapSchema } from "./detectable-gap.ts";
import {
  boundsSchema,
  dusted,
  estimate,
  type IntervalOptions,
  withoutInterval,
} from "./estimate.ts";
import { countOf, distinct, type Group, groupBy, groups } from "./lists.ts";
import { repeatsOf, repeatsSchema } from "./repeats.ts";
import { assuming, isGraded, isScored, type Row } from "./rows.ts";
import { type CaseTally, contrastsOf, headlineOf, scoreOf, tallyCases } from "./score.ts";

const fraction = z.number().nullable();

/** `check` gathers the checks of one name across cases. */
export const facetSchema = z.enum(["family", "case", "check", "split"]);
export type Facet = z.infer<typeof facetSchema>;

/** Their slices always get a score. */
export const overviewable = ["family", "split"] as const;

const sliceSchema = boundsSchema.extend({ facet: facetSchema, name: z.string() });

export const scoreSchema = boundsSchema.extend({
  model: z.string(),
  arm: z.string(),
  score: fraction,
  /** The score had every unknown verdict, and every invalid or missing session, gone one way. */
  worst: fraction,
  best: fraction,
  sessions: z.object({
    planned: z.number(),
    completed: z.number(),
    curtailed: z.number(),
    invalid: z.number(),
    missing: z.number(),
    /** Completed or curtailed sessions with an unknown verdict on a scored check. */
    unknown: z.number(),
    /** Attempts that did not count, because another took their place. */
    replaced: z.number(),
  }),
  /** Of the scored checks in completed and curtailed sessions. */
  verdicts: verdictCountsSchema,
  preparations: z.number(),
  repeats: z.array(repeatsSchema),
  /** The axes that stay out of the score. */
  axes: z.array(verdictCountsSchema.extend({ axis: axisSchema, score: fraction })),
  slices: z.array(sliceSchema.extend({ score: fraction })),
});
export type Score = z.infer<typeof scoreSchema>;

export const comparisonSchema = boundsSchema.extend({
  model: z.string(),
  arm: z.string(),
  baseline: z.string(),
  difference: fraction,
  /** The difference had all that is unknown gone against the arm, or for it. */
  worst: fraction,
  best: fraction,
  detectable: detectableGapSchema,
  slices: z.array(sliceSchema.extend({ difference: fraction })),
});
export type Comparison = z.infer<typeof comparisonSchema>;

/** One model's and one arm's rows, tallied once for its score and for every comparison. */
export interface ArmTally {
  rows: Group<Row>;
  cases: CaseTally[];
  worst: CaseTally[];
  best: CaseTally[];
  slices: Map<Facet, Map<string, CaseTally[]>>;
  /** The facets whose slices get intervals and differences. */
  detailed: readonly Facet[];
}

export function tallyArm(rows: Group<Row>, detailed: readonly Facet[]): ArmTally {
  const scored = rows.filter(isScored);
  const cases = tallyCases(scored);
  const open = scored.some((row) => row.verdict === "unknown");
  const facets = distinct([...detailed, ...overviewable]);
  const tallied = (part: Row[]) => (part.length === scored.length ? cases : tallyCases(part));
  const slicedBy = (facet: Facet) =>
    new Map([...groupBy(scored, (row) => row[facet])].map(([name, of]) => [name, tallied(of)]));
  return {
    rows,
    cases,
    worst: open ? tallyCases(assuming(scored, "fail")) : cases,
    best: open ? tallyCases(assuming(scored, "pass")) : cases,
    slices: new Map(facets.map((facet) => [facet, slicedBy(facet)])),
    detailed,
  };
}

function sessionsOf(rows: readonly Row[]): Group<Row>[] {
  return groups(rows, (row) => row.case).flatMap((ofCase) => groups(ofCase, (row) => row.rep));
}

function countSessions(rows: readonly Row[], replaced: number): Score["sessions"] {
  const sessions = sessionsOf(rows);
  const having = (status: Row["status"]) => countOf(sessions, (of) => of[0].status === status);
  const graded = sessions.filter((of) => isGraded(of[0].status));
  return {
    planned: sessions.length,
    completed: having("completed"),
    curtailed: having("curtailed"),
    invalid: having("invalid"),
    missing: sessions.length - graded.length - having("invalid"),
    unknown: countOf(graded, (of) => of.some((row) => isScored(row) && row.verdict === "unknown")),
    replaced,
  };
}

function slicesOf(arm: ArmTally, baseline?: ArmTally) {
  return [...arm.slices].flatMap(([facet, slices]) => {
    const isDetailed = arm.detailed.includes(facet);
    if (baseline && !isDetailed) return [];
    return [...slices].map(([name, cases]) => {
      const other = baseline && (baseline.slices.get(facet)?.get(name) ?? []);
      return { facet, name, ...(isDetailed ? estimate(cases, other) : withoutInterval(cases)) };
    });
  });
}

export function scoreArm(tally: ArmTally, options: IntervalOptions, replaced: number): Score {
  const { rows } = tally;
  const graded = rows.filter((row) => isGraded(row.status));
  const { value, ...bounds } = estimate(tally.cases, undefined, options);
  const scored = graded.filter(isScored);
  const apart = graded.filter((row) => !isScored(row));
  return {
    model: rows[0].model,
    arm: rows[0].arm,
    score: value,
    ...bounds,
    worst: headlineOf(tally.worst),
    best: headlineOf(tally.best),
    sessions: countSessions(rows, replaced),
    verdicts: countVerdicts(scored),
    preparations: countOf(
      distinct(graded.map((row) => row.preparation)),
      (label) => label !== undefined,
    ),
    repeats: repeatsOf(scored),
    axes: groups(apart, (row) => row.axis).map((ofAxis) => ({
      axis: ofAxis[0].axis,
      score: scoreOf(ofAxis),
      ...countVerdicts(ofAxis),
    })),
    slices: slicesOf(tally).map(({ value, ...slice }) => ({ score: value, ...slice })),
  };
}

function differenceOf(arm: CaseTally[], baseline: CaseTally[]): number | null {
  const difference = headlineOf(contrastsOf(arm, baseline));
  return difference && dusted(difference);
}

export function compareArms(arm: ArmTally, other: ArmTally, options: IntervalOptions): Comparison {
  const { value, ...bounds } = estimate(arm.cases, other.cases, options);
  const design = contrastsOf(arm.cases, other.cases).map((pair) => ({
    family: pair.family,
    reps: Math.min(pair.arm.sessions.length, pair.baseline?.sessions.length ?? 0),
  }));
  return {
    model: arm.rows[0].model,
    arm: arm.rows[0].arm,
    baseline: other.rows[0].arm,
    difference: value,
    ...bounds,
    worst: differenceOf(arm.worst, other.best),
    best: differenceOf(arm.best, other.worst),
    detectable: detectableGap(design),
    slices: slicesOf(arm, other).map(({ value, ...slice }) => ({ difference: value, ...slice })),
  };
}
