import { counted } from "../../graders/counted.ts";
import { flagSchema } from "../stats/checks.ts";
import type { Count } from "../stats/distributions.ts";
import { listed, span } from "../stats/figures.ts";
import { countOf, groups, sumOf } from "../stats/lists.ts";
import { keyOf } from "../stats/rows.ts";
import type { Diagnostic } from "./diagnostics.ts";
import { type Block, section } from "./document.ts";
import type { Report } from "./report.ts";

const mostTestsShown = 5;
const kinds = ["unknown", "curtailed", "replaced", "invalid", "missing"] as const;

export function sessionSection({ scores }: Report): Block[] {
  const rows = scores.map(({ model, arm, sessions, verdicts, worst, best }) => ({
    names: [model, arm, String(sessions.planned)],
    counts: [...kinds.map((kind) => sessions[kind]), verdicts.notApplicable],
    range: span(worst, best),
  }));
  if (rows.every(({ counts }) => counts.every((count) => count === 0))) {
    return [{ paragraph: "No session is unknown, curtailed, replaced, invalid or missing." }];
  }
  return section(
    "Sessions",
    ["model", "arm", "planned", ...kinds, "n/a checks", "score could be"],
    rows.map(({ names, counts, range }) => [...names, ...counts.map(String), range]),
    "The last column is the score had everything unknown, invalid or missing failed, or passed.",
  );
}

export function passesOf({ pass, fail }: Count): string {
  return `${pass}/${pass + fail}`;
}

function chance(p: number): string {
  return p < 0.0005 ? "<0.001" : p.toFixed(3);
}

export function exactTestSection({ exactTests, baseline }: Report): Block[] {
  const convincing = countOf(exactTests, ({ adjusted }) => adjusted < 0.05);
  const shown = exactTests
    .slice(0, Math.max(mostTestsShown, convincing))
    .filter(({ p }) => p < 0.5);
  return section(
    "Checks with the largest gaps",
    ["model", "check", "arm", "passed", baseline, "one-sided p", "adjusted"],
    shown.map((test) => [
      test.model,
      `${test.case}/${test.check}`,
      test.arm,
      passesOf(test.counts),
      passesOf(test.baselineCounts),
      chance(test.p),
      chance(test.adjusted),
    ]),
    `Of ${counted(exactTests.length, "exact test")} read, ${convincing} stayed below 0.05 ` +
      "once adjusted for that number and for both directions.",
  );
}

export const flagLabels = {
  "every-arm-passes": "Every arm passes, so a candidate for retirement",
  "told-fails": "Even the told arm fails, so suspect the check",
  flaky: "Flaky within most arms",
};

export function flagSection({ checks }: Report): Block[] {
  const list = flagSchema.options.flatMap((flag) => {
    const flagged = checks.filter(({ flags }) => flags.includes(flag));
    return groups(flagged, ({ model }) => model).map((group) => {
      const names = group.map((reading) => `${reading.case}/${reading.check}`);
      return `${flagLabels[flag]} (${group[0].model}): ${listed(names, 3)}.`;
    });
  });
  return list.length > 0 ? [{ heading: "Flags" }, { list }] : [];
}

export function dimensionSection({ dimensions }: Report): Block[] {
  return section(
    "Judged dimensions, apart from the score",
    ["model", "arm", "check", "dimension", "mean", "sessions at each level", "unrated"],
    dimensions.map(({ model, arm, check, dimension, mean, levels, unrated }) => [
      model,
      arm,
      check,
      dimension,
      mean?.toFixed(2) ?? "-",
      listed(levels.map(({ value, sessions }) => `${sessions} at ${value}`)),
      String(unrated),
    ]),
  );
}

export function diagnosticSection({ diagnostics, scores }: Report): Block[] {
  const byArm = new Map(diagnostics.map((one) => [keyOf(one.model, one.arm), one]));
  const spread = (of: Diagnostic["turns"], digits: number) =>
    of ? `${of.mean.toFixed(1)} (${of.min.toFixed(digits)} to ${of.max.toFixed(digits)})` : "-";
  const unknown = sumOf(diagnostics, ({ unknownCosts }) => unknownCosts);
  return section(
    "Diagnostics, for each session",
    ["model", "arm", "turns", "seconds", "tokens", "cost"],
    scores
      .flatMap(({ model, arm }) => byArm.get(keyOf(model, arm)) ?? [])
      .map(({ model, arm, turns, seconds, tokens, costUsd }) => [
        model,
        arm,
        spread(turns, 0),
        spread(seconds, 1),
        tokens?.mean.toFixed(0) ?? "-",
        costUsd ? `$${costUsd.mean.toFixed(4)}` : "unknown",
      ]),
    `All attempts cost $${sumOf(diagnostics, ({ spentUsd }) => spentUsd).toFixed(2)}` +
      `${unknown > 0 ? `, with ${unknown} more of unknown cost` : ""}. ` +
      "That leaves out judges and preparations.",
  );
}
