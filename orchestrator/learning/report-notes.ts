import { isJudge } from "../../graders/judge-model.ts";
import type { Plan } from "../plan/plan.ts";
import type { SweepRows } from "../report/sweep-rows.ts";
import { listed } from "../stats/figures.ts";
import { distinct, groups } from "../stats/lists.ts";
import type { Store } from "../store/store.ts";
import type { Waiver } from "../suite/suite.ts";
import { revisions } from "./adoption/revisions.ts";
import { readTrust, type Trust } from "./review/trust.ts";

export function waived(waivers: readonly Waiver[]): string {
  const each = waivers.map(({ kind, reason }) => `${kind} (${reason})`);
  return each.length > 0 ? ` Waived: ${each.join("; ")}.` : "";
}

function pinNotes({ arms, models }: Plan): string[] {
  return arms.flatMap(({ name, pinned }) => {
    if (!pinned) return [];
    const others = models.filter(({ model }) => !pinned.models.includes(model));
    const beyond = others.map((model) => model.name);
    return (
      `Pinned: ${name} is revision ${pinned.revision} of ${pinned.scope}.` +
      waived(pinned.waivers) +
      (beyond.length > 0 ? ` It was not adopted for ${listed(beyond)}.` : "")
    );
  });
}

function hypothesisNotes({ hypothesis }: Plan): string[] {
  if (!hypothesis) return [];
  const { name, arm, prediction, disproof } = hypothesis;
  return [`Hypothesis ${name}, on ${arm}, predicted "${prediction}" Disproof: "${disproof}"`];
}

/** What the learning loop adds to a sweep's report. */
export async function learningNotes(
  store: Store,
  sweep: SweepRows,
): Promise<{ cautions: string[]; trust: Trust[] }> {
  const { plan, cases } = sweep;
  const hasJudge = [...cases.values()].some(({ checks }) =>
    checks.some(({ check }) => isJudge(check.type)),
  );
  const graders = hasJudge ? (await readTrust(store, sweep)).graders : [];
  const trust = graders.filter(({ judged }) => judged);
  const standings = groups(trust, ({ standing }) => standing).map((alike) => {
    const checks = distinct(alike.flatMap((grader) => grader.checks));
    return `Judged checks that are ${alike[0].standing}, by reviewers' labels: ${listed(checks)}.`;
  });
  const activations = (await revisions.read(store))
    .filter(({ active, replaced }) => replaced && active.sweep === plan.id)
    .map(
      ({ scope, number, active }) =>
        `Activated: ${active.arm.name} became revision ${number} of ${scope}.` +
        waived(active.waivers),
    );
  return {
    cautions: [...hypothesisNotes(plan), ...pinNotes(plan), ...standings, ...activations],
    trust,
  };
}
