import type { CheckType } from "./check-type.ts";
import { requireUnbrokenRecord, requireWholeRecord } from "./evidence.ts";
import {
  commandLine,
  isRed,
  runsOf,
  type Testing,
  testingEdits,
  testingSchema,
} from "./test-runs.ts";
import { excerpt } from "./text-source.ts";
import { requireNoUnseenRun, unseenRuns } from "./unseen-runs.ts";

export const testFirstCheck: CheckType<Testing> = {
  type: "test-first",
  version: 1,
  options: testingSchema,
  watch: ({ programs }) => programs,
  grade(evidence, options) {
    requireUnbrokenRecord(evidence);
    const { tests, source } = testingEdits(evidence, options);
    const [edit] = source;
    if (!edit) {
      requireWholeRecord(evidence);
      return { verdict: "n/a", reason: "The source was not edited." };
    }
    const test = tests.find(({ change, seq }) => change !== "deleted" && seq < edit.seq);
    const runs = runsOf(evidence, options).filter(
      ({ seq }) => test && test.seq < seq && seq < edit.seq,
    );
    const red = runs.find((run) => isRed(run, source));
    const pointers = [test, red ?? runs.at(-1), edit].flatMap((event) =>
      event ? { event: event.seq } : [],
    );
    if (red) {
      const reason = `${excerpt(commandLine(red))} was red before ${edit.path} was edited.`;
      return { verdict: "pass", reason, evidence: pointers };
    }
    const unseen = unseenRuns(evidence, options);
    requireNoUnseenRun(unseen.find(({ from, to }) => test && test.seq < to && from < edit.seq));
    const lacking = runs.length > 0 ? "a test had failed" : "the tests were run";
    const reason = `${edit.path} was edited before ${test ? lacking : "a test was written and run"}.`;
    return { verdict: "fail", reason, evidence: pointers };
  },
};
