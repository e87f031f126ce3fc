import type { Target } from "../../../../graders/imported/target.ts";
import type { CheckDraft } from "../../checks.ts";
import type { GraderAdditions } from "../additions.ts";
import { pinnedId } from "../models.ts";
import type { Grader, PlacedGrader } from "./graders.ts";

type Mapped = Pick<CheckDraft, "type" | "options">;
type GraderOf<Type> = Extract<Grader, { type: Type }>;

/** The keys of `sweepyard.yaml` that each type can take. */
export const additionKeys: Record<Grader["type"], string[]> = {
  regex: ["glob", "missing"],
  llm: ["model", "glob", "missing"],
  baseline: ["model"],
  tool_used: ["tools", "field", "scope"],
  tool_order: [],
  file_exists: [],
};

function targetOf(target: Target, { glob, missing }: GraderAdditions): Target {
  return typeof target === "object" ? { ...target, glob, missing } : target;
}

function regexOf(
  { target, pattern, flags, match }: GraderOf<"regex">,
  added: GraderAdditions,
): Mapped {
  const count = match === "not_contains" ? 0 : Number(match.split(":")[1]);
  const options = { pattern, flags, ...(match !== "contains" && { min: count, max: count }) };
  if (target === "last_message") return { type: "regex", options };
  if (target === "trace") return { type: "regex", options: { ...options, on: "stream" } };
  if (typeof target === "object" && !added.glob && !added.missing) {
    return { type: "regex", options: { ...options, file: target.path } };
  }
  return { type: "target-regex", options: { ...options, target: targetOf(target, added) } };
}

function judgeOf(options: object, { model }: GraderAdditions): Mapped {
  const voting = { agree: "majority", maxChars: 500_000, ...(model && { model: pinnedId(model) }) };
  return { type: "target-judge", options: { ...options, ...voting } };
}

function mapped(grader: Grader, folder: string, added: GraderAdditions): Mapped {
  switch (grader.type) {
    case "regex":
      return regexOf(grader, added);
    case "tool_used": {
      const { tool, input_match: input, min, max } = grader;
      const { tools = [], field, scope } = added;
      const options = { tools: [tool, ...tools], input, field, scope, min, max };
      return { type: "call-count", options };
    }
    case "tool_order": {
      const [before, after] = [grader.before, grader.after].map(({ tool, input_match }) => ({
        tool,
        input: input_match,
      }));
      return { type: "call-order", options: { before, after } };
    }
    case "file_exists":
      return { type: "file-created", options: { path: grader.path, exists: grader.exists } };
    case "llm":
      return judgeOf({ criteria: grader.criteria, focus: targetOf(grader.focus, added) }, added);
    case "baseline": {
      const criteria = `The stream does at least as well as the baseline at this: ${grader.criteria}`;
      return judgeOf({ criteria, focus: "trace", baseline: folder + grader.baseline_file }, added);
    }
  }
}

export function lookedAt(grader: Grader): Target | undefined {
  if (grader.type === "regex") return grader.target;
  return grader.type === "llm" ? grader.focus : undefined;
}

/** A grader that the bare arm cannot pass would only inflate the difference. */
function isWithOnly(grader: Grader, pluginOwnsMocks: boolean): boolean {
  if (grader.arm) return grader.arm === "with-only";
  if (grader.type === "tool_used") return grader.tool === "Skill";
  return pluginOwnsMocks && lookedAt(grader) === "mock_calls";
}

export interface Scoring {
  /** The arm with the plugin, when there is also one without. */
  compared: string | undefined;
  pluginOwnsMocks: boolean;
  additions: Record<string, GraderAdditions>;
}

export function checksOf(graders: PlacedGrader[], scoring: Scoring): CheckDraft[] {
  const { compared, pluginOwnsMocks, additions } = scoring;
  const hasScored = graders.some(({ grader }) => !isWithOnly(grader, pluginOwnsMocks));
  return graders.map(({ grader, place }) => {
    const { name, weight } = grader;
    // A baseline's path is relative to the case, and a grader's file lies one folder below it.
    const toCase = place.folder.endsWith("/graders") ? "../" : "";
    const added = Object.hasOwn(additions, name) ? additions[name] : undefined;
    const draft = { name, weight, place, ...mapped(grader, toCase, added ?? {}) };
    const isIndicator = compared && hasScored && isWithOnly(grader, pluginOwnsMocks);
    return isIndicator ? { ...draft, axis: "indicator", arms: [compared] } : draft;
  });
}
