import * as z from "zod";
import { counted, withCommas } from "../../graders/counted.ts";
import type { Stage } from "../../runner-image/protocol/request.ts";
import { scriptedModels } from "../plan/scripted.ts";
import { listed } from "../stats/figures.ts";
import { countOf, distinct, groupBy, groups } from "../stats/lists.ts";
import { isGraded, keyOf, type Row } from "../stats/rows.ts";
import { hashOf } from "../store/hash.ts";
import type { Receipt } from "../sweep/receipt.ts";
import type { SweepRows } from "./sweep-rows.ts";

/** What a report's claims hold for. Null is what a rows file does not record. */
export const scopeSchema = z.object({
  /** A sweep's id, or a rows file's name. */
  source: z.string(),
  suite: z.string().nullable(),
  scripted: z.boolean().nullable(),
  /** When the first and the last counted session started. */
  from: z.string().nullable(),
  to: z.string().nullable(),
  models: z.array(
    z.object({
      name: z.string(),
      host: z.string().nullable(),
      id: z.string().nullable(),
      effort: z.string().nullable(),
      hostVersions: z.array(z.string()),
    }),
  ),
  /** One hash for all the cases' requests, fixtures and set-up. */
  fixtureRevision: z.string().nullable(),
  cases: z.array(
    z.object({
      id: z.string(),
      family: z.string(),
      split: z.string(),
      revision: z.string().nullable(),
    }),
  ),
  arms: z.array(z.string()),
  reps: z.number(),
  /** Completed and curtailed sessions, of those planned. */
  sessions: z.number(),
  planned: z.number(),
  seed: z.number().nullable(),
  product: z.string().nullable(),
});
export type Scope = z.infer<typeof scopeSchema>;

export function scopeOfRows(source: string, rows: readonly Row[]): Scope {
  const sessions = groups(rows, (row) => keyOf(row.model, row.arm, row.case, row.rep));
  return {
    source,
    suite: null,
    scripted: rows.some((row) => row.scripted) || (rows[0]?.scripted ?? null),
    from: null,
    to: null,
    models: distinct(rows.map((row) => row.model)).map((name) => ({
      name,
      host: null,
      id: null,
      effort: null,
      hostVersions: [],
    })),
    fixtureRevision: null,
    cases: groups(rows, (row) => row.case).map(([{ case: id, family, split }]) => ({
      id,
      family,
      split,
      revision: null,
    })),
    arms: distinct(rows.map((row) => row.arm)),
    reps: distinct(rows.map((row) => row.rep)).length,
    sessions: countOf(sessions, ([row]) => isGraded(row.status)),
    planned: sessions.length,
    seed: null,
    product: null,
  };
}

/** `watch` follows from the checks, so a change to it is no change to the case. */
export function stageHashOf(stage: Stage): string {
  return hashOf({ ...stage, watch: [] });
}

export function hostVersionsOf(receipts: readonly Receipt[] = []): string[] {
  return distinct(receipts.flatMap(({ versions }) => versions.host ?? [])).sort();
}

export function isScripted({ plan }: Pick<SweepRows, "plan">): boolean {
  return scriptedModels(plan).length > 0;
}

export function scopeOfSweep({ plan, counted }: SweepRows): Scope {
  const dates = counted.map(({ startedAt }) => startedAt).sort();
  const byModel = groupBy(counted, ({ model }) => model);
  return {
    source: plan.id,
    suite: plan.name,
    scripted: isScripted({ plan }),
    from: dates[0] ?? plan.createdAt,
    to: dates.at(-1) ?? plan.createdAt,
    models: plan.models.map(({ name, host, model, effort }) => ({
      name,
      host,
      id: model,
      effort: effort ?? null,
      hostVersions: hostVersionsOf(byModel.get(name)),
    })),
    fixtureRevision: hashOf(
      Object.fromEntries(plan.cases.map(({ id, stage }) => [id, stageHashOf(stage)])),
    ),
    cases: plan.cases.map(({ id, family, split, stage }) => ({
      id,
      family,
      split,
      revision: stage.fixture.revision,
    })),
    arms: plan.arms.map(({ name }) => name),
    reps: distinct(plan.cells.map(([, , , rep]) => rep)).length,
    sessions: countOf(counted, ({ status }) => isGraded(status)),
    planned: plan.cells.length,
    seed: plan.seed,
    product: plan.product,
  };
}

export function describeDates(times: readonly string[]): string {
  const days = times.map((time) => time.slice(0, 10)).sort();
  return distinct([days[0], days.at(-1)]).join(" to ");
}

function describeModel({ name, host, id, effort, hostVersions }: Scope["models"][number]): string {
  if (!host) return name;
  const details = [
    id !== host && id,
    effort && `${effort} effort`,
    `${host} ${hostVersions.join(" and ")}`.trim(),
  ];
  return `${name} (${details.filter(Boolean).join(", ")})`;
}

/** Labels and values, the same in every format. */
export function scopeLines(scope: Scope): [label: string, value: string][] {
  const holdout = countOf(scope.cases, ({ split }) => split === "holdout");
  const design = [
    counted(scope.cases.length, "case") + (holdout > 0 ? ` (${holdout} holdout)` : ""),
    counted(scope.arms.length, "arm"),
    counted(scope.reps, "rep"),
  ];
  const common: [string, string][] = [
    ["Models", scope.models.map(describeModel).join("; ")],
    [
      "Runs",
      `${withCommas(scope.sessions)} of ${counted(scope.planned, "session")}: ${design.join(", ")}`,
    ],
  ];
  const answer = scope.scripted ? "yes" : "no";
  const scripted: [string, string] = [
    "Scripted",
    scope.scripted === null ? "not recorded" : answer,
  ];
  if (!scope.from || !scope.to) {
    return [
      ...common,
      scripted,
      ["Not in a rows file", "date, host versions and fixture revision"],
    ];
  }
  const commits = distinct(scope.cases.flatMap(({ revision }) => revision?.slice(0, 7) ?? []));
  const at = commits.length > 0 ? `, at ${listed(commits, 3)}` : "";
  return [
    ...common,
    ["Date", `${describeDates([scope.from, scope.to])} (UTC)`],
    ["Fixture revision", `${scope.fixtureRevision?.slice(0, 12)}${at}`],
    scripted,
    ["Sweepyard", `${scope.product}, seed ${scope.seed}`],
  ];
}
