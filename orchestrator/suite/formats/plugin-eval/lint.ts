import type { Where } from "../../where.ts";
import type { Findings } from "../findings.ts";
import { lookedAt } from "./checks.ts";
import type { Grader, PlacedGrader } from "./graders.ts";
import { toolOf } from "./grants.ts";

function neededTools(grader: Grader): string[] {
  if (grader.type === "tool_order") return [grader.before.tool, grader.after.tool];
  return grader.type === "tool_used" && grader.min !== 0 && grader.max !== 0 ? [grader.tool] : [];
}

/** Says, before anything is spent, which tools the agent will lack. */
export function lintGrants(
  listed: string[],
  graders: PlacedGrader[],
  grants: string[],
  where: Where,
  findings: Findings,
): void {
  const granted = new Set(grants.map(toolOf));
  const wanted = [...listed, ...graders.flatMap(({ grader }) => neededTools(grader))].map(toolOf);
  const lacking = [...new Set(wanted)].filter((tool) => !granted.has(tool));
  if (lacking.length === 0) return;
  const advice = `Pass --allow-tools ${lacking.join(" ")}`;
  findings.warn(where, `The case wants tools that the agent will not have. ${advice}`);
}

export function lintGrader({ grader, place }: PlacedGrader, findings: Findings): void {
  if (grader.type === "tool_used" && grader.max === 0 && grader.min === undefined) {
    const original =
      "Without min: 0, `claude plugin eval` asks for 1 to 0 calls, which is impossible.";
    findings.warn(place.at("max"), `${original} Here it means never.`);
  }
  const target = lookedAt(grader);
  if (grader.type === "llm" && target === "files") {
    findings.warn(place.at("focus"), "The judge sees the names of new files, and not their text.");
  }
  if (typeof target === "object" && target.path.includes("*")) {
    findings.warn(
      place,
      `${target.path} is one file's name, unless sweepyard.yaml says glob: true.`,
    );
  }
}
