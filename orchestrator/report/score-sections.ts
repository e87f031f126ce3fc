import type { Facet, Score } from "../stats/arms.ts";
import { describeDetectableGap } from "../stats/detectable-gap.ts";
import { percent, points, span } from "../stats/figures.ts";
import { distinct, groups } from "../stats/lists.ts";
import { keyOf } from "../stats/rows.ts";
import { type Block, section } from "./document.ts";
import { readingOf } from "./finding.ts";
import type { Report } from "./report.ts";

export function scoreSection({ scores }: Report): Block[] {
  const axes = distinct(scores.flatMap((score) => score.axes.map(({ axis }) => axis)));
  // A larger k would speak only for the cases that lost no session.
  const ks = scores.flatMap(
    ({ repeats }) => repeats.findLast(({ cases }) => cases === repeats[0]?.cases)?.k ?? [],
  );
  const k = ks.length > 0 ? Math.min(...ks) : 1;
  const rowOf = (score: Score) => {
    const repeat = score.repeats[k - 1];
    const beside = axes.map((name) => {
      const axis = score.axes.find(({ axis }) => axis === name);
      return percent(axis?.score ?? null) + (axis?.unknown ? ` (${axis.unknown} unknown)` : "");
    });
    return [
      score.model,
      score.arm,
      percent(score.score),
      span(score.low, score.high),
      ...(k > 1 ? [percent(repeat?.passAtK ?? null), percent(repeat?.passAllK ?? null)] : []),
      ...beside,
    ];
  };
  const repeats = k > 1 ? [`pass@${k}`, `pass^${k}`] : [];
  const header = ["model", "arm", "score", "95% interval", ...repeats, ...axes];
  return section("Scores", header, scores.map(rowOf));
}

export function comparisonSection({ comparisons, baseline }: Report): Block[] {
  const gaps = comparisons.flatMap(({ detectable, cases }) => (cases > 0 ? detectable : []));
  const [weakest] = gaps.sort((a, b) => (b.smallest ?? 2) - (a.smallest ?? 2));
  return section(
    `Against ${baseline}, in points`,
    ["model", "arm", "difference", "95% interval", "reading"],
    comparisons.map((one) => [
      one.model,
      one.arm,
      points(one.difference),
      span(one.low, one.high, points),
      readingOf(one),
    ]),
    weakest && describeDetectableGap(weakest),
  );
}

/** Each arm's score, in a column of its own. */
export function overviewSection({ scores, scope }: Report, facet: Facet): Block[] {
  const cells = scores.flatMap(({ model, arm, slices }) =>
    slices.flatMap((slice) => (slice.facet === facet ? { model, arm, ...slice } : [])),
  );
  const rows = groups(cells, ({ model, name }) => keyOf(model, name)).map((row) => [
    row[0].model,
    row[0].name,
    ...scope.arms.map((name) => percent(row.find(({ arm }) => arm === name)?.score ?? null)),
  ]);
  return section(`By ${facet}`, ["model", facet, ...scope.arms], rows);
}

/** Each arm's score and difference, with their intervals. */
export function detailSection({ scores, comparisons, baseline }: Report, facet: Facet): Block[] {
  const differences = new Map(
    comparisons.flatMap(({ model, arm, slices }) =>
      slices.map((slice) => [keyOf(model, arm, slice.facet, slice.name), slice]),
    ),
  );
  const cells = scores.flatMap(({ model, arm, slices }) =>
    slices.flatMap((slice) => (slice.facet === facet ? { model, arm, ...slice } : [])),
  );
  const rows = groups(cells, ({ model, name }) => keyOf(model, name))
    .flat()
    .map(({ model, name, arm, score, low, high }) => {
      const gap = differences.get(keyOf(model, arm, facet, name));
      const against = gap ? [points(gap.difference), span(gap.low, gap.high, points)] : ["", ""];
      return [model, name, arm, percent(score), span(low, high), ...against];
    });
  const header = [
    "model",
    facet,
    "arm",
    "score",
    "95% interval",
    `against ${baseline}`,
    "95% interval",
  ];
  return section(`By ${facet}`, header, rows, "These intervals are not adjusted for their number.");
}

export function viewSection({ views, scope, told, baseline }: Report): Block[] {
  return section(
    "On picked checks",
    ["model", "checks", "count", ...scope.arms],
    views.map(({ model, view, checks, scores }) => [
      model,
      view.replaceAll("-", " "),
      String(checks),
      ...scope.arms.map((name) => percent(scores.find(({ arm }) => arm === name)?.score ?? null)),
    ]),
    `Achievable: ${told} always passed. Missed by default: ${baseline} also failed at least once. ` +
      `Picking checks by their results flatters ${told} and wrongs ${baseline}, so these only describe.`,
  );
}

export function earlierSection({ earlier }: Report): Block[] {
  if (!earlier) return [];
  const { source, recheck, arms } = earlier;
  if (recheck) {
    return section(
      `Re-check of ${source}`,
      ["model", "arm", "own draws", "earlier", "pooled"],
      arms.map((one) => [one.model, one.arm, ...[one.score, one.earlier, one.pooled].map(percent)]),
      "Every other figure here rests on the re-check's own draws. The pooled rate includes the draws " +
        "that prompted it, and decides nothing. An unclear re-check leaves a small gap open.",
    );
  }
  return section(
    `Against ${source}, in points`,
    ["model", "arm", "now", "earlier", "difference", "95% interval", "reading"],
    arms.map((one) => [
      one.model,
      one.arm,
      percent(one.score),
      percent(one.earlier),
      points(one.difference),
      span(one.low, one.high, points),
      readingOf(one),
    ]),
  );
}
