import * as z from "zod";
import { actsOf, describeMatcher, type Matcher, matcherSchema, watchedBy } from "./acts.ts";
import type { CheckType } from "./check-type.ts";
import { requireUnbrokenRecord, requireWholeRecord } from "./evidence.ts";

const named = z
  .union([z.string().min(1), matcherSchema])
  .transform((given): Matcher => (typeof given === "string" ? { tool: given } : given));
const options = z.strictObject({ before: named, after: named });

export const toolOrderCheck: CheckType<z.infer<typeof options>> = {
  type: "tool-order",
  version: 1,
  options,
  watch: ({ before, after }) => watchedBy(before, after),
  grade(evidence, { before, after }) {
    requireUnbrokenRecord(evidence);
    const [[first], [second]] = [actsOf(evidence, before), actsOf(evidence, after)];
    const [early, late] = [describeMatcher(before), describeMatcher(after)];
    if (second === undefined) {
      requireWholeRecord(evidence);
      return { verdict: "fail", reason: `There was no use of ${late}.` };
    }
    if (first === undefined || first >= second) {
      const reason = `The first use of ${late} came before any of ${early}.`;
      return { verdict: "fail", reason, evidence: [{ event: second }] };
    }
    const reason = `The first use of ${early} came before that of ${late}.`;
    return { verdict: "pass", reason, evidence: [{ event: first }, { event: second }] };
  },
};
