import { counted } from "../../graders/counted.ts";
import { dusted, estimate } from "./estimate.ts";
import { listed, percent, span } from "./figures.ts";
import { type GateRules, outcomeOf, type Ruling } from "./gate-rules.ts";
import { countOf, distinct, type Group, groupBy, groups } from "./lists.ts";
import { sessionVerdict } from "./repeats.ts";
import { assuming, isScored, type Row } from "./rows.ts";
import { tallyCases } from "./score.ts";

type Outcome = Ruling["outcome"];

/** A bar is met, or missed, only if that holds however the unknown verdicts would have gone. */
function scoreBar(rows: Row[], bar: number, confident = false): Omit<Ruling, "rule"> {
  const seen = estimate(tallyCases(rows));
  const worst = estimate(tallyCases(assuming(rows, "fail")));
  const best = estimate(tallyCases(assuming(rows, "pass")));
  const [least, most] = confident ? [worst.low, best.high] : [worst.value, best.value];
  const outcome = outcomeOf({
    passes: seen.value !== null && least !== null && dusted(least - bar) >= 0,
    fails: most !== null && dusted(most - bar) < 0,
  });
  if (seen.value === null) return { outcome, reason: "No verdict is known." };
  const open =
    worst.value === best.value ? "" : ` What is unknown allows ${span(worst.value, best.value)}.`;
  const reason = `Scored ${percent(seen.value)} (95% interval ${span(seen.low, seen.high)}).${open}`;
  return { outcome, reason };
}

function sessionBar(ofCase: Row[], bar: number): Outcome {
  const verdicts = groups(ofCase, (row) => row.rep).map(sessionVerdict);
  const sessions = countOf(verdicts, (verdict) => verdict !== "n/a");
  const passes = countOf(verdicts, (verdict) => verdict === "pass");
  const fails = countOf(verdicts, (verdict) => verdict === "fail");
  return outcomeOf({
    passes: sessions > 0 && dusted(passes / sessions - bar) >= 0,
    fails: dusted((sessions - fails) / sessions - bar) < 0,
  });
}

function enough(rule: string, results: [name: string, Outcome][], wanted = results.length): Ruling {
  const having = (outcome: Outcome) =>
    results.flatMap(([name, got]) => (got === outcome ? name : []));
  const [passed, failed, open] = [having("pass"), having("fail"), having("insufficient")];
  const sentences = [
    `${passed.length} of ${results.length} passed.`,
    failed.length > 0 && `Failed: ${listed(failed)}.`,
    open.length > 0 && `Unsettled: ${listed(open)}.`,
  ];
  const outcome = outcomeOf({
    passes: passed.length > 0 && passed.length >= wanted,
    fails: passed.length + open.length < wanted,
  });
  return { rule, outcome, reason: sentences.filter(Boolean).join(" ") };
}

/** Takes one model's and one arm's rows. */
export function thresholds(rows: readonly Row[], rules: GateRules): Ruling[] {
  const {
    minScore,
    minCaseScore,
    minCases,
    requiredCases = [],
    criticalCases = [],
    confident,
  } = rules;
  const applicable = rows.filter((row) => row.verdict !== "n/a");
  const scored = applicable.filter(isScored);
  const cases = groupBy(scored, (row) => row.case);
  const eachCase = (judge: (ofCase: Group<Row>) => Outcome) =>
    [...cases].map(([id, ofCase]): [string, Outcome] => [id, judge(ofCase)]);
  const rates = new Map(Object.entries(rules.casePassRates ?? {}));
  const rateOf = (id: string) => rates.get(id) ?? rules.casePassRate ?? 0.5;
  const atRate = (ids: string[], rate: typeof rateOf) =>
    distinct(ids).map((id): [string, Outcome] => [id, sessionBar(cases.get(id) ?? [], rate(id))]);
  const rulings: Ruling[] = [];
  if (minScore !== undefined) {
    const rule = `score of at least ${percent(minScore)}`;
    rulings.push({ rule, ...scoreBar(scored, minScore, confident) });
  }
  if (minCaseScore !== undefined) {
    const results = eachCase((ofCase) => scoreBar(ofCase, minCaseScore, confident).outcome);
    rulings.push(enough(`every case scores at least ${percent(minCaseScore)}`, results));
  }
  if (minCases !== undefined) {
    const results = atRate([...cases.keys()], rateOf);
    rulings.push(enough(`at least ${counted(minCases, "case")} pass`, results, minCases));
  }
  if (requiredCases.length > 0) {
    rulings.push(enough("required cases pass", atRate(requiredCases, rateOf)));
  }
  if (criticalCases.length > 0) {
    rulings.push(
      enough(
        "critical cases pass in every session",
        atRate(criticalCases, () => 1),
      ),
    );
  }
  if (rules.complete) {
    const isOpen = (row: Row) => row.verdict === "unknown";
    const results = eachCase((ofCase) => (ofCase.some(isOpen) ? "insufficient" : "pass"));
    rulings.push(enough("every verdict of every case is known", results));
  }
  return rulings;
}

export function criticalChecks(rows: readonly Row[]): Ruling[] {
  const critical = rows.filter((row) => row.critical && row.verdict !== "n/a");
  const results = groups(critical, (row) => row.case)
    .flatMap((ofCase) => groups(ofCase, (row) => row.check))
    .map((of): [string, Outcome] => [`${of[0].case}/${of[0].check}`, sessionBar(of, 1)]);
  return results.length > 0 ? [enough("critical checks pass in every session", results)] : [];
}
