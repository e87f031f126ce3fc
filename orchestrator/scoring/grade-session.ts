import type { CheckType, GradingTools } from "../../graders/check-type.ts";
import { Unavailable, Unsettled } from "../../graders/evidence.ts";
import { checkTypes } from "../../graders/registry.ts";
import { messageOf } from "../errors.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { Blobs } from "../store/blobs.ts";
import { hashOf } from "../store/hash.ts";
import { readTree } from "./frozen-files.ts";
import type { DefinedCheck, GradedCase } from "./grading.ts";
import type { StoredEvidence } from "./read-evidence.ts";
import { isIdle, sessionEvidence } from "./session-evidence.ts";
import type { StoredVerdict } from "./stored-verdicts.ts";

export interface GradingContext {
  blobs: Blobs;
  runCommand: Sandbox["runCommand"];
  ask: GradingTools["ask"];
  labels: Record<string, string>;
  signal: AbortSignal;
}

export type CheckGrade = Pick<StoredVerdict, "grade" | "version" | "idle" | "retry" | "answers">;
type Answers = NonNullable<CheckGrade["answers"]>;

const longestReason = 2000;
const parsedOptions = new WeakMap<DefinedCheck, unknown>();

function optionsOf(defined: DefinedCheck, checkType: CheckType): unknown {
  if (!parsedOptions.has(defined)) {
    parsedOptions.set(defined, checkType.options.parse(defined.options));
  }
  return parsedOptions.get(defined);
}

export function versionOf({ check }: DefinedCheck): number {
  return checkTypes.get(check.type)?.version ?? 0;
}

/** Returns a function that grades one check. A check that breaks is `unknown`, never a fail. */
export function sessionGrader(
  context: GradingContext,
  task: GradedCase,
  stored: StoredEvidence,
  finished: boolean,
): (defined: DefinedCheck, paidFor?: Answers) => Promise<CheckGrade> {
  const { blobs, labels, signal, ask } = context;
  const evidence = sessionEvidence(stored, task.stage, blobs, finished);
  const idle = isIdle(evidence) || undefined;

  function toolsFor({ check }: DefinedCheck, answers: Answers): GradingTools {
    const treeOf = (option: string): string => {
      const tree = check.inputs[option];
      if (!tree) throw new Unavailable(`The plan holds no files for ${option}.`);
      return tree;
    };
    return {
      ask: replaying(ask, answers),
      input: (option) => readTree(blobs, treeOf(option)),
      run: ({ overlays, ...command }) =>
        context.runCommand({
          ...command,
          overlays: overlays.map(({ path, option }) => ({ path, tree: treeOf(option) })),
          stage: task.stage,
          evidence: stored.archive,
          blobs,
          labels,
          signal,
        }),
    };
  }

  return async (defined, paidFor = []) => {
    const answers = [...paidFor];
    const version = versionOf(defined);
    try {
      const checkType = checkTypes.get(defined.check.type);
      if (!checkType) throw new Unavailable(`This release has no ${defined.check.type} check.`);
      const options = optionsOf(defined, checkType);
      const grade = await checkType.grade(evidence, options, toolsFor(defined, answers));
      return { version, idle, grade: { ...grade, reason: grade.reason.slice(0, longestReason) } };
    } catch (error) {
      const unknown = unknownFrom(error, error instanceof Unsettled);
      return { version, idle, ...unknown, answers: answers.length > 0 ? answers : undefined };
    }
  };
}

/** Gives each earlier answer once before it asks again, and adds the new ones to the list. */
function replaying(ask: GradingTools["ask"], answers: Answers): GradingTools["ask"] {
  const unused = [...answers];
  return async (asked) => {
    const question = hashOf(asked);
    const place = unused.findIndex((earlier) => earlier.question === question);
    const [earlier] = place < 0 ? [] : unused.splice(place, 1);
    if (earlier) return earlier.answer;
    const answer = await ask(asked);
    answers.push({ question, answer });
    return answer;
  };
}

export function unknownFrom(error: unknown, isFinal: boolean): Pick<CheckGrade, "grade" | "retry"> {
  const reason = messageOf(error).slice(0, longestReason);
  return { grade: { verdict: "unknown", reason }, retry: !isFinal || undefined };
}
