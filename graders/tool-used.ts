import type * as z from "zod";
import { actsOf, describeMatcher, matcherSchema, watchedBy } from "./acts.ts";
import type { CheckType } from "./check-type.ts";
import { counted } from "./counted.ts";
import { atLeastOne, checkRange, gradeCount, rangeShape } from "./range.ts";

const options = matcherSchema.safeExtend(rangeShape).superRefine(checkRange);

export const toolUsedCheck: CheckType<z.infer<typeof options>> = {
  type: "tool-used",
  version: 1,
  options,
  watch: watchedBy,
  grade(evidence, options) {
    const acts = actsOf(evidence, options);
    const count = {
      count: acts.length,
      found: `${counted(acts.length, "use")} of ${describeMatcher(options)}`,
      mayGrow: !evidence.complete,
      evidence: acts.map((event) => ({ event })),
    };
    return gradeCount(count, atLeastOne(options));
  },
};
