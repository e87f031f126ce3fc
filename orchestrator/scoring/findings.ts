import type { Script } from "../suite/suite.ts";
import type { CheckVerdict } from "./rules.ts";

/** A script, and what the checks made of it. */
export interface Play {
  script: Script;
  verdicts: CheckVerdict[];
}

export interface Finding {
  kind:
    | "no-script"
    | "broken-script"
    | "mismatch"
    | "never-passes"
    | "never-fails"
    | "matches-fixture"
    | "idle";
  check?: string;
  script?: string;
  message: string;
}

/** Where a script's verdicts differ from its `fails` list. */
export function mismatches({ script, verdicts }: Play): Finding[] {
  return verdicts.flatMap(({ check, grade, overriddenBy }): Finding[] => {
    // Failing for idleness is the product's rule, so a script may declare it or not.
    if (!grade || grade.scripted || overriddenBy === "idle") return [];
    const mustFail = script.fails.includes(check.name);
    if (grade.verdict !== "unknown" && mustFail === (grade.verdict === "fail")) return [];
    const expected = `${script.name} should ${mustFail ? "fail" : "not fail"} ${check.name}`;
    const message = `The script ${expected}, but the verdict is ${grade.verdict}: ${grade.reason}`;
    return [{ kind: "mismatch", check: check.name, script: script.name, message }];
  });
}

/** The checks that the scripts have not shown both to pass and to fail. */
export function unproven(plays: Play[]): Finding[] {
  const all = plays.flatMap(({ verdicts }) => verdicts).filter(({ grade }) => !grade?.scripted);
  return [...new Set(all.map(({ check }) => check.name))].flatMap((name) => {
    const seen = all
      .filter(({ check }) => check.name === name)
      .map(({ grade, own }) => (own ?? grade)?.verdict);
    const findings: Finding[] = [];
    if (!seen.includes("pass")) {
      findings.push({ kind: "never-passes", check: name, message: `No script passes ${name}.` });
    }
    if (!seen.includes("fail")) {
      const message = `No script fails ${name} on its own account, so nothing shows that it can fail.`;
      findings.push({ kind: "never-fails", check: name, message });
    }
    return findings;
  });
}

function scoreOf({ verdicts }: Play): number {
  const weightOf = (verdict: string): number =>
    verdicts
      .filter(({ check, grade }) => check.axis === "score" && grade?.verdict === verdict)
      .reduce((sum, { check }) => sum + check.weight, 0);
  return weightOf("pass") / (weightOf("pass") + weightOf("fail"));
}

export function idleFindings(idle: Play, plays: Play[]): Finding[] {
  const score = scoreOf(idle);
  const best = Math.max(0, ...plays.map(scoreOf).filter((one) => !Number.isNaN(one)));
  if (!(score > 0 && score >= best)) return [];
  const free = idle.verdicts
    .filter(({ check, grade }) => check.axis === "score" && grade?.verdict === "pass")
    .map(({ check }) => check.name);
  const message =
    `An idle session scores as high as the best script, by passing ${free.join(", ")}. ` +
    "Add `requires:` with a check that only doing the task can pass.";
  return [{ kind: "idle", message }];
}
