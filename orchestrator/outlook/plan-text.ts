import { counted } from "../../graders/counted.ts";
import type { Estimate } from "../budget/estimate.ts";
import type { Cap, Suite } from "../suite/suite.ts";
import type { ArmDifference } from "./arm-differences.ts";

const signs = { added: "+", removed: "-", changed: "~" };

export function matrixText(suite: Suite, cells: number): string {
  const { cases, arms, models, reps } = suite;
  const factors = [
    counted(cases.length, "case"),
    counted(arms.length, "arm"),
    counted(models.length, "model"),
    counted(reps, "rep"),
  ];
  const isFull = cells === cases.length * arms.length * models.length * reps;
  const note = isFull ? "" : " (some cases set their own)";
  return `${suite.name}: ${counted(cells, "cell")} = ${factors.join(" × ")}${note}`;
}

export function casesText({ cases }: Suite): string {
  const lines = cases.map(({ id, family, split, reps, checks, scripts, stage }) => {
    const facts = [
      family !== id && `family ${family}`,
      split === "holdout" && split,
      reps && counted(reps, "rep"),
      counted(stage.turns.length, "turn"),
      counted(checks.length, "check"),
      counted(scripts.length, "script"),
      stage.image && ("name" in stage.image ? `image ${stage.image.name}` : "its own image"),
      stage.network.length > 0 && `reaches ${stage.network.join(" ")}`,
    ];
    return `  ${id}: ${facts.filter(Boolean).join(", ")}`;
  });
  return ["Cases", ...lines].join("\n");
}

export function modelsText({ models }: Suite): string {
  const lines = models.map(({ name, host, model, effort }) => {
    const agent = host === "scripted" ? "scripted, which is no model" : `${host}, ${model}`;
    return `  ${name}: ${agent}${effort ? `, effort ${effort}` : ""}`;
  });
  return ["Models", ...(lines.length > 0 ? lines : ["  none"])].join("\n");
}

export function armsText({ baseline }: Suite, differences: ArmDifference[]): string {
  const lines = differences.flatMap(({ arm, changes, sameAs }) => {
    const notes = [
      arm === baseline && (changes.length > 0 ? "the baseline" : "the baseline, with no guidance"),
      sameAs && `the same guidance as ${sameAs}`,
    ].filter(Boolean);
    return [
      `  ${arm}${notes.length > 0 ? `: ${notes.join("; ")}` : ""}`,
      ...changes.map(
        ({ change, name, summary, hash }) =>
          `    ${signs[change]} ${name} [${hash.slice(0, 8)}]: ${summary}`,
      ),
    ];
  });
  return [`Arms, against ${baseline}`, ...lines].join("\n");
}

function capText({ usd, calls, tokens }: Cap, scope: string): string[] {
  const caps = [
    usd !== undefined && `$${usd}`,
    calls !== undefined && counted(calls, "call"),
    tokens !== undefined && counted(tokens, "token"),
  ].filter(Boolean);
  return caps.length > 0 ? [`${caps.join(" or ")} ${scope}`] : [];
}

export function budgetText({ budget }: Suite): string {
  const caps = [
    ...capText(budget, "for the sweep"),
    ...capText(budget.session ?? {}, "for a session"),
    ...capText(budget.pool ?? {}, `a day in the pool ${budget.pool?.name}`),
  ];
  return `Budget: ${caps.join("; ") || "no cap"}.`;
}

export function estimateText(estimate: Estimate | undefined, concurrency: number): string {
  if (!estimate) return "Cost and time: unknown, as the store has no earlier sessions to go by.";
  const cost = estimate.usd === null ? "an unknown cost" : `$${estimate.usd.toFixed(2)}`;
  const minutes = Math.ceil(estimate.sessionMs / concurrency / 60_000);
  return (
    `Estimate: ${cost}, and ${counted(minutes, "minute")} at ${concurrency} at once, ` +
    `from ${counted(estimate.basis, "earlier session")}.`
  );
}
