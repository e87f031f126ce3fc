import { type Estimate, estimate } from "./estimate.ts";
import { points, span } from "./figures.ts";
import { type GateRules, outcomeOf, type Ruling } from "./gate-rules.ts";
import { assuming, isScored, type Row } from "./rows.ts";
import { tallyCases } from "./score.ts";

const defaultTolerance = 0.1;

interface Difference {
  value: number;
  low: number;
  high: number;
}

/** `worst` and `best` give every unknown verdict against the arm, or to it. */
interface Reading {
  worst: Difference;
  best: Difference;
  text: string;
}

function isKnown(result: Estimate): result is Estimate & Difference {
  return result.value !== null;
}

function read(own: readonly Row[], other: readonly Row[]): Reading | undefined {
  const [arm, baseline] = [own.filter(isScored), other.filter(isScored)];
  const between = (a: Row[], b: Row[]) => estimate(tallyCases(a), tallyCases(b));
  const seen = between(arm, baseline);
  const worst = between(assuming(arm, "fail"), assuming(baseline, "pass"));
  const best = between(assuming(arm, "pass"), assuming(baseline, "fail"));
  if (!isKnown(seen) || !isKnown(worst) || !isKnown(best)) return undefined;
  const open =
    worst.value === best.value
      ? ""
      : `; what is unknown allows ${span(worst.value, best.value, points)}`;
  const text = `${points(seen.value)} points (95% interval ${span(seen.low, seen.high, points)}${open})`;
  return { worst, best, text };
}

const nothingShared = "The two sides have no graded case in common.";

/** A drop that cannot be told from chance is left open: it neither fails nor passes. */
export function noRegression(
  rule: string,
  own: readonly Row[],
  other: readonly Row[],
  { tolerance = defaultTolerance, confident }: GateRules,
): Ruling {
  const reading = read(own, other);
  if (!reading) return { rule, outcome: "insufficient", reason: nothingShared };
  const { worst, best, text } = reading;
  const isRuledOut = worst.low >= -tolerance;
  const passes = isRuledOut || (!confident && worst.value >= 0);
  const outcome = outcomeOf({ passes, fails: !passes && best.high < 0 });
  const limit =
    passes && !isRuledOut
      ? " No loss was seen, but these sessions are too few to rule one out. --confident asks for that."
      : "";
  return { rule, outcome, reason: `The difference is ${text}.${limit}` };
}

/** The interval must lie above zero, and the holdout cases must show a gain of their own. */
export function improves(own: readonly Row[], other: readonly Row[]): Ruling {
  const rule = "improves on the baseline";
  const overall = read(own, other);
  if (!overall) return { rule, outcome: "insufficient", reason: nothingShared };
  const holdout = read(
    own.filter((row) => row.split === "holdout"),
    other,
  );
  const outcome = outcomeOf({
    passes: overall.worst.low > 0 && holdout !== undefined && holdout.worst.value > 0,
    fails: overall.best.high < 0 || (holdout !== undefined && holdout.best.high < 0),
  });
  const onHoldout = holdout
    ? `On holdout cases it is ${holdout.text}.`
    : "A claim of improvement needs results on holdout cases, and there are none.";
  return { rule, outcome, reason: `The difference is ${overall.text}. ${onHoldout}` };
}
