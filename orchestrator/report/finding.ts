import { counted } from "../../graders/counted.ts";
import type { Analysis } from "../stats/analysis.ts";
import type { Comparison } from "../stats/arms.ts";
import { listed, percent, points, span } from "../stats/figures.ts";
import { countOf } from "../stats/lists.ts";

/** What a 95% interval says of a difference. */
export function readingOf({ low, high }: Pick<Comparison, "low" | "high">) {
  if (low === null || high === null) return "no data";
  if (low > 0) return "better";
  return high < 0 ? "worse" : "unclear";
}

function describeComparison(comparison: Comparison): string {
  const { model, arm, baseline, difference, low, high, worst, best } = comparison;
  const reading = readingOf(comparison);
  if (difference === null) return `With ${model}, ${arm} and ${baseline} share no graded case.`;
  const size = `${points(difference)} points (95% interval ${span(low, high, points)})`;
  if (reading === "unclear") {
    return `With ${model}, ${arm} cannot be told from ${baseline}: ${size}.`;
  }
  // The interval moves with the estimate, so a gap can be undone long before it is reversed.
  const shift = ((reading === "better" ? worst : best) ?? difference) - difference;
  const couldTurn = readingOf({ low: (low ?? 0) + shift, high: (high ?? 0) + shift }) !== reading;
  const caveat = couldTurn ? " Unknown or missing results could undo this." : "";
  return `With ${model}, ${arm} did ${reading} than ${baseline}: ${size}.${caveat}`;
}

function describeMany({ comparisons, baseline }: Analysis): string {
  const having = (reading: string) => countOf(comparisons, (one) => readingOf(one) === reading);
  const [better, worse] = [having("better"), having("worse")];
  const summary =
    `Of ${comparisons.length} comparisons with ${baseline}, ${better} came out better, ` +
    `${worse} worse, and ${comparisons.length - better - worse} unclear. ` +
    "Each has its own 95% interval, not adjusted for their number.";
  const size = ({ difference }: Comparison) => Math.abs(difference ?? 0);
  const [largest] = comparisons
    .filter((one) => ["better", "worse"].includes(readingOf(one)))
    .sort((a, b) => size(b) - size(a));
  return largest ? `${summary} The largest clear gap: ${describeComparison(largest)}` : summary;
}

/** The result in a few plain sentences. */
export function findingOf(analysis: Analysis): string {
  const { comparisons } = analysis;
  const scores = analysis.scores.filter(({ score }) => score !== null);
  if (scores.length === 0) return "No scored check has a known verdict, so there is no finding.";
  if (comparisons.length > 3) return describeMany(analysis);
  if (comparisons.length > 0) return comparisons.map(describeComparison).join(" ");
  const each = scores.map(
    ({ model, arm, score, low, high, cases }) =>
      `${arm} with ${model} scored ${percent(score)} on ${counted(cases, "case")} ` +
      `(95% interval ${span(low, high)})`,
  );
  return `There is no other arm to compare with: ${listed(each)}.`;
}
