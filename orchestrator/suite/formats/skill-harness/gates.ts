import { basename } from "node:path";
import { shellWord } from "../../../../runner-image/protocol/shell-word.ts";
import type { CheckDraft } from "../../checks.ts";
import type { YamlPlace } from "../../yaml.ts";
import type { Scenario } from "./specification.ts";

type Gate = [kind: string, type: string, options: CheckDraft["options"]];

/** The hidden test lands beside the code, under a name that Vitest picks up and the agent's cannot. */
function postTest(written: string): Gate {
  const name = `sweepyard-hidden.test.${written.split(".").at(-1)}`;
  const copy = `cp ${shellWord(`/tmp/hidden/${basename(written)}`)} ${shellWord(name)}`;
  const run = `${copy} && npx --no vitest run ${shellWord(name)}`;
  return ["post-test", "tests", { run, files: written, at: "/tmp/hidden" }];
}

function traceGates({ assert: { trace } }: Scenario): Gate[] {
  const gate = (kind: string, options: Gate[2]): Gate => [kind, "trace-gate", options];
  const delegations = trace.require_subagents.flatMap(({ tool, agent, count, ...task }) => [
    gate("require-subagent", { tool, agent, ...count }),
    ...task.task_contains.map((task) => gate("task-contains", { tool, agent, task })),
    ...task.task_excludes.map((task) => gate("task-excludes", { tool, agent, task, max: 0 })),
  ]);
  return [
    ...trace.require_calls.map(({ count, ...call }) => gate("require-call", { ...call, ...count })),
    ...trace.forbid_calls.map((call) => gate("forbid-call", { ...call, max: 0 })),
    ...delegations,
    ...trace.unchanged_paths.map(
      (paths): Gate => ["unchanged", "unchanged", { paths, guidance: false }],
    ),
  ];
}

/** The mechanical checks that come before the judge, and outrank it. */
export function gatesOf(scenario: Scenario, place: YamlPlace): CheckDraft[] {
  const { vitest, post_test, diff_contains, diff_excludes } = scenario.assert;
  const gates: Gate[] = [
    ...diff_contains.map((text): Gate => ["diff-contains", "changed-text", { text }]),
    ...diff_excludes.map((text): Gate => ["diff-excludes", "changed-text", { text, absent: true }]),
    ...traceGates(scenario),
  ];
  if (vitest) gates.push(["vitest", "tests", { run: "npx --no vitest run" }]);
  if (post_test) gates.push(postTest(post_test));

  const counts = new Map<string, number>();
  return gates.map(([kind, type, options]) => {
    const number = (counts.get(kind) ?? 0) + 1;
    counts.set(kind, number);
    const name = number === 1 ? kind : `${kind}-${number}`;
    return { name, type, options, axis: "correctness", place: place.at("assert") };
  });
}
