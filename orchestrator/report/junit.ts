import XMLBuilder from "fast-xml-builder";
import type { Score } from "../stats/arms.ts";
import type { CheckReading, VerdictCounts } from "../stats/checks.ts";
import { countOf } from "../stats/lists.ts";
import { plainText } from "../terminal.ts";
import { passesOf } from "./evidence-sections.ts";
import type { Report } from "./report.ts";
import { scopeLines } from "./scope.ts";

type Message = { "@message": string };
type Outcome = { failure?: Message; error?: Message; skipped?: Message };

function outcomeOf({ axis }: CheckReading, counts: VerdictCounts): Outcome {
  const message = { "@message": `${passesOf(counts)} sessions passed; ${counts.unknown} unknown.` };
  if (axis === "indicator") return { skipped: message };
  if (counts.fail > 0) return { failure: message };
  return counts.unknown > 0 || counts.pass === 0 ? { skipped: message } : {};
}

function suiteOf(report: Report, { model, arm, score, sessions }: Score) {
  const name = `${model}.${arm}`;
  const testcase = report.checks.flatMap((reading) => {
    const counts = reading.model === model && reading.arms.find((one) => one.arm === arm);
    if (!counts) return [];
    const names = { "@classname": `${name}.${reading.case}`, "@name": reading.check };
    return { ...names, ...outcomeOf(reading, counts) };
  });
  if (sessions.missing + sessions.invalid > 0) {
    const error = { "@message": `${sessions.missing} missing, and ${sessions.invalid} invalid.` };
    testcase.push({ "@classname": name, "@name": "every session counts", error });
  }
  const having = (kind: keyof Outcome) => countOf(testcase, (one) => kind in one);
  const properties = [["Score", String(score ?? "unknown")], ...scopeLines(report.scope)];
  return {
    "@name": name,
    "@tests": testcase.length,
    "@failures": having("failure"),
    "@errors": having("error"),
    "@skipped": having("skipped"),
    properties: { property: properties.map(([key, value]) => ({ "@name": key, "@value": value })) },
    testcase,
    "system-out": [report.finding, ...report.cautions].join("\n"),
  };
}

/** A suite for each model and arm, with a test for each check of each case. */
export function renderJunit(report: Report): string {
  const builder = new XMLBuilder({
    ignoreAttributes: false,
    attributeNamePrefix: "@",
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
    // An escape sequence is taken out of its own value, where it cannot swallow the markup after it.
    attributeValueProcessor: (_, value) => xmlText(value),
    tagValueProcessor: (_, value) => xmlText(value),
  });
  const testsuite = report.scores.map((score) => suiteOf(report, score));
  const xml = builder.build({
    "?xml": { "@version": "1.0", "@encoding": "UTF-8" },
    testsuites: { "@name": report.title, testsuite },
  });
  return xml.trimEnd();
}

function xmlText(value: unknown): string {
  return plainText(String(value)).replace(/[\ufffe\uffff]/g, "\ufffd");
}
