import * as z from "zod";
import type { CheckType } from "./check-type.ts";
import { commandSchema, describeRun, runOnFinalWorkspace, succeeded } from "./command.ts";
import { counted } from "./counted.ts";
import { findMatches, patternSchema } from "./pattern.ts";
import { gradeCount } from "./range.ts";
import { countTests, type TestCounts } from "./test-counts.ts";

const options = commandSchema.extend({
  min: z.number().int().positive().default(1),
  count: patternSchema.optional(),
});

function countBy(pattern: string, output: string): TestCounts {
  return { passed: Number(findMatches(pattern, output, "m").first?.[1]) || 0, failed: 0 };
}

export const testsCheck: CheckType<z.infer<typeof options>> = {
  type: "tests",
  version: 1,
  axis: "correctness",
  options,
  paths: ["files"],
  async grade(evidence, options, tools) {
    const result = await runOnFinalWorkspace(evidence, options, tools);
    const output = `${result.stdout}\n${result.stderr}`;
    const counts = options.count ? countBy(options.count, output) : countTests(output);
    if (!succeeded(result) || counts?.failed) {
      const failed = counts?.failed ? `${counted(counts.failed, "test")} failed. ` : "";
      return { verdict: "fail", reason: failed + describeRun(result) };
    }
    if (!counts) {
      const advice = "Nothing says how many tests ran. Give `count` a pattern, or use `command`.";
      return { verdict: "unknown", reason: `${advice} ${describeRun(result)}` };
    }
    const found = `${counted(counts.passed, "test")} passed`;
    return gradeCount({ count: counts.passed, found }, { min: options.min });
  },
};
