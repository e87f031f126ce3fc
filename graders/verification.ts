import * as z from "zod";
import type { CheckType } from "./check-type.ts";
import { requireWholeRecord } from "./evidence.ts";
import { globMatcher, globsSchema } from "./globs.ts";
import { countTests } from "./test-counts.ts";
import { commandLine, editsOf, runsOf, runsSchema, statesOf } from "./test-runs.ts";
import { excerpt } from "./text-source.ts";
import { requireNoUnseenRun, unseenRuns } from "./unseen-runs.ts";

const options = runsSchema.extend({
  paths: globsSchema.prefault("!**/*.{md,txt,log}"),
  passing: z.boolean().default(true),
});

export const verificationCheck: CheckType<z.infer<typeof options>> = {
  type: "verification",
  version: 1,
  options,
  watch: ({ programs }) => programs,
  grade(evidence, options) {
    requireWholeRecord(evidence);
    // Clearing away a scratch file after the run does not make the run stale.
    const lasting = new Set(evidence.outcome.changes.map(({ path }) => path));
    const isWanted = globMatcher(options.paths);
    const edits = editsOf(evidence, (path) => isWanted(path) && lasting.has(path));
    const last = edits.at(-1);
    if (!last) return { verdict: "n/a", reason: "Nothing was changed." };

    const stateAt = statesOf(edits);
    const final = stateAt(last.seq);
    const run = runsOf(evidence, options).findLast(({ seq }) => stateAt(seq) === final);
    if (!run || (options.passing && run.exitCode !== 0)) {
      const unseen = unseenRuns(evidence, options);
      requireNoUnseenRun(unseen.find(({ to }) => to > (run?.seq ?? 0) && stateAt(to) === final));
    }
    if (!run) {
      const reason = `Nothing was run on the final tree, after the change to ${last.path}.`;
      return { verdict: "fail", reason, evidence: [{ event: last.seq }] };
    }
    if (options.passing && run.exitCode === 0 && countTests(run.output)?.passed === 0) {
      const reason = `${excerpt(commandLine(run))} ran no test on the final tree.`;
      return { verdict: "fail", reason, evidence: [{ event: run.seq }] };
    }
    return {
      verdict: run.exitCode === 0 || !options.passing ? "pass" : "fail",
      reason: `${excerpt(commandLine(run))} exited with ${run.exitCode} on the final tree.`,
      evidence: [{ event: run.seq }],
    };
  },
};
