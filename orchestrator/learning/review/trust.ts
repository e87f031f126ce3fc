import * as z from "zod";
import type { SweepRows } from "../../report/sweep-rows.ts";
import { wilson } from "../../stats/distributions.ts";
import { countOf, distinct, groupBy, groups } from "../../stats/lists.ts";
import type { Store } from "../../store/store.ts";
import { Journal } from "../journal.ts";
import { judgementsOf } from "./judgements.ts";
import { type Label, labels, standingLabels } from "./labels.ts";

const policySchema = z.object({
  /** Of failures, and again of sampled passes. */
  minLabels: z.number().int().positive(),
  /** For the interval's lower end. */
  minPrecision: z.number().min(0).max(1),
  /** For the interval's upper end. */
  maxMisses: z.number().min(0).max(1),
  /** How long a label counts. */
  days: z.number().positive(),
});
/** `at` is when it was frozen. The default has always been in force. */
export type Policy = z.infer<typeof policySchema> & { at?: string };

export const defaultPolicy: Policy = { minLabels: 10, minPrecision: 0.7, maxMisses: 0.3, days: 90 };

const policies = new Journal("learning/policies", policySchema);

async function readPolicy(store: Store): Promise<Policy> {
  return (await policies.read(store, "trust")).at(-1) ?? defaultPolicy;
}

export function freezePolicy(store: Store, changes: Partial<Policy>): Promise<Policy> {
  return policies.append(store, "trust", (earlier) => ({
    ...(earlier.at(-1) ?? defaultPolicy),
    ...changes,
  }));
}

/** With its Wilson 95% interval. */
const shareSchema = z.object({
  count: z.number(),
  of: z.number(),
  low: z.number(),
  high: z.number(),
});
type Share = z.infer<typeof shareSchema>;

export const trustSchema = z.object({
  /** The hash of a check's type, options, files, judge and version. */
  grader: z.string(),
  checks: z.array(z.string()),
  judged: z.boolean(),
  standing: z.enum(["trusted", "advisory", "unmeasured"]),
  reason: z.string(),
  /** Defects, among the labelled failures. */
  precision: shareSchema,
  /** Defects, among the labelled sample of passes. */
  misses: shareSchema,
  /** Items that are skipped, uncertain or disputed. */
  unresolved: z.number(),
  /** Items first labelled before the policy was frozen, or too long ago. */
  lapsed: z.number(),
});
export type Trust = z.infer<typeof trustSchema>;

type Incident = Pick<Label, "verdict" | "sampled" | "scripted"> & { defect: boolean };

/** However many reviewers labelled it, an item counts once, and only if they agree. */
function resolve(history: readonly Label[]): Incident[] {
  const given = standingLabels(history).filter(({ value }) => value !== "skip");
  const [first] = given;
  const readings = distinct(given.map(({ value }) => (value === "exemplar" ? "expected" : value)));
  if (!first || readings.length > 1 || first.value === "uncertain") return [];
  return [{ ...first, defect: first.value === "defect" }];
}

function measure(incidents: Incident[]): Pick<Trust, "precision" | "misses"> {
  const share = (among: Incident[]): Share => {
    const count = countOf(among, ({ defect }) => defect);
    return { count, of: among.length, ...wilson(count, among.length) };
  };
  return {
    precision: share(incidents.filter(({ verdict }) => verdict === "fail")),
    misses: share(incidents.filter(({ sampled }) => sampled)),
  };
}

function shortfall(incidents: Incident[], policy: Policy): string | undefined {
  const { precision, misses } = measure(incidents);
  const { minLabels, minPrecision, maxMisses } = policy;
  if (Math.min(precision.of, misses.of) < minLabels) {
    return `It needs labels on ${minLabels} failures and ${minLabels} sampled passes.`;
  }
  if (precision.low < minPrecision) return `Its precision may be below ${minPrecision}.`;
  return misses.high > maxMisses ? `Its misses may be above ${maxMisses}.` : undefined;
}

function standingOf(incidents: Incident[], policy: Policy): Pick<Trust, "standing" | "reason"> {
  if (incidents.length === 0) return { standing: "unmeasured", reason: "No label counts yet." };
  const real = incidents.filter(({ scripted }) => !scripted);
  const reason =
    shortfall(incidents, policy) ??
    (shortfall(real, policy) && "It meets the policy only if scripted sessions count.");
  return reason
    ? { standing: "advisory", reason }
    : { standing: "trusted", reason: "It meets the policy." };
}

/** One grader's figures. An item's age is that of its first label, so a correction renews nothing. */
export function trustOf(own: readonly Label[], policy: Policy, now = Date.now()) {
  const since = Math.max(policy.at ? Date.parse(policy.at) : 0, now - policy.days * 86_400_000);
  const items = groups(
    own.filter(({ declared }) => !declared),
    ({ item }) => item,
  );
  const current = items.filter((history) =>
    history.every(({ at, value }) => value === "skip" || Date.parse(at) >= since),
  );
  const incidents = current.flatMap(resolve);
  return {
    ...standingOf(incidents, policy),
    ...measure(incidents),
    unresolved: current.length - incidents.length,
    lapsed: items.length - current.length,
  };
}

/** Every labelled grader, or every grader of one sweep. Labels from all sweeps count. */
export async function readTrust(
  store: Store,
  sweep?: SweepRows,
): Promise<{ policy: Policy; graders: Trust[] }> {
  const [policy, given] = await Promise.all([readPolicy(store), labels.read(store)]);
  const byGrader = groupBy(given, ({ grader }) => grader);
  const uses: Pick<Label, "grader" | "check" | "judged">[] = sweep
    ? judgementsOf(sweep)
        .filter(({ grade }) => grade.verdict !== "n/a")
        .map(({ grader, judged, check }) => ({ grader, judged, check: check.name }))
    : given;
  const graders = groups(uses, ({ grader }) => grader).map((own) => ({
    grader: own[0].grader,
    judged: own[0].judged,
    checks: distinct(own.map(({ check }) => check)),
    ...trustOf(byGrader.get(own[0].grader) ?? [], policy),
  }));
  return { policy, graders };
}
