import { groupBy, groups, sumOf } from "./lists.ts";
import { isKnown, type Row } from "./rows.ts";

/** The weight of a session's passed checks, and of its known ones. */
export interface SessionTally {
  rep: number;
  preparation: string | undefined;
  passed: number;
  known: number;
}

export interface CaseTally {
  id: string;
  family: string;
  sessions: SessionTally[];
  score: number;
}

export type Weighted<Item> = Item & { weight: number };

export function shareOf(sessions: readonly SessionTally[]): number {
  return sumOf(sessions, ({ passed }) => passed) / sumOf(sessions, ({ known }) => known);
}

/** Takes one case's known rows. */
function tallySessions(rows: readonly Row[]): SessionTally[] {
  const sessions = new Map<number, SessionTally>();
  for (const { rep, preparation, verdict, weight } of rows) {
    const session = sessions.get(rep) ?? { rep, preparation, passed: 0, known: 0 };
    sessions.set(rep, session);
    session.known += weight;
    if (verdict === "pass") session.passed += weight;
  }
  return [...sessions.values()];
}

/** What `scoreOf` gives for the rows of one session, without the grouping. */
export function sessionScore(rows: readonly Row[]): number | null {
  const known = rows.filter(isKnown);
  return known.length > 0 ? shareOf(tallySessions(known)) : null;
}

/** Takes one model's and one arm's rows. A case or a session with no known verdict drops out. */
export function tallyCases(rows: readonly Row[]): CaseTally[] {
  return groups(rows.filter(isKnown), (row) => row.case).map((ofCase) => {
    const sessions = tallySessions(ofCase);
    return { id: ofCase[0].case, family: ofCase[0].family, sessions, score: shareOf(sessions) };
  });
}

/** Families count alike, and so do the cases within one. The weights sum to 1. */
export function weigh<Item extends { family: string }>(cases: readonly Item[]): Weighted<Item>[] {
  const families = groupBy(cases, (item) => item.family);
  return cases.map((item) => ({
    weight: 1 / (families.size * (families.get(item.family)?.length ?? 1)),
    ...item,
  }));
}

/** The mean of the families' means. Dividing last keeps a perfect score at exactly 1. */
export function headlineOf(cases: readonly { family: string; score: number }[]): number | null {
  const families = groups(cases, (item) => item.family);
  if (families.length === 0) return null;
  const means = families.map((family) => sumOf(family, ({ score }) => score) / family.length);
  return sumOf(means, (mean) => mean) / means.length;
}

export function scoreOf(rows: readonly Row[]): number | null {
  return headlineOf(tallyCases(rows));
}

/** A case in one arm, less the same case in the baseline where there is one. */
export interface Contrast {
  family: string;
  score: number;
  arm: CaseTally;
  baseline?: CaseTally;
}

/** With a baseline, only the cases that both sides have. */
export function contrastsOf(
  cases: readonly CaseTally[],
  baselineCases?: readonly CaseTally[],
): Weighted<Contrast>[] {
  const byId = baselineCases && new Map(baselineCases.map((tally) => [tally.id, tally]));
  return weigh(
    cases.flatMap((arm) => {
      const baseline = byId?.get(arm.id);
      if (byId && !baseline) return [];
      return { family: arm.family, score: arm.score - (baseline?.score ?? 0), arm, baseline };
    }),
  );
}
