import type { CheckType } from "./check-type.ts";
import { requireUnbrokenRecord, requireWholeRecord } from "./evidence.ts";
import { isRed, runsOf, statesOf, type Testing, testingEdits, testingSchema } from "./test-runs.ts";
import { requireNoUnseenRun, unseenRuns } from "./unseen-runs.ts";

export const inversionCheck: CheckType<Testing> = {
  type: "inversion",
  version: 1,
  options: testingSchema,
  watch: ({ programs }) => programs,
  grade(evidence, options) {
    requireUnbrokenRecord(evidence);
    const { tests, source } = testingEdits(evidence, options);
    const [sourceAt, testsAt] = [statesOf(source), statesOf(tests)];
    const firstSeen = new Map(source.toReversed().map(({ seq }) => [sourceAt(seq), seq]));
    const runs = runsOf(evidence, options).map((run) => ({
      ...run,
      source: sourceAt(run.seq),
      tests: testsAt(run.seq),
    }));
    const reds = runs.filter((run) => isRed(run, source));

    for (const green of runs.filter((run) => run.exitCode === 0)) {
      const fixed = firstSeen.get(green.source) ?? green.seq;
      const red = reds.find(
        ({ seq, source, tests }) =>
          fixed < seq && seq < green.seq && source !== green.source && tests === green.tests,
      );
      if (!red) continue;
      return {
        verdict: "pass",
        reason: "The tests were red with the fix taken out, and green with it put back.",
        evidence: [{ event: fixed }, { event: red.seq }, { event: green.seq }],
      };
    }
    requireWholeRecord(evidence);
    if (!source[0]) return { verdict: "n/a", reason: "The source was not edited." };
    // An inversion takes three edits: the fix, its removal and its return.
    const [, removal, restoration] = source;
    if (removal && restoration) {
      requireNoUnseenRun(unseenRuns(evidence, options).find(({ to }) => to > removal.seq));
    }
    return {
      verdict: "fail",
      reason: "No run was red with the fix taken out and then green with it put back.",
      evidence: [{ event: source[0].seq }],
    };
  },
};
