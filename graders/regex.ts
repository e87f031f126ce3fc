import * as z from "zod";
import { textOf } from "./changes.ts";
import type { CheckType } from "./check-type.ts";
import { counted } from "./counted.ts";
import { checkPattern, findMatches } from "./pattern.ts";
import { atLeastOne, checkRange, gradeCount, rangeShape } from "./range.ts";
import { checkSource, excerpt, missingFile, readText, sourceSchema } from "./text-source.ts";

const options = sourceSchema
  .extend({
    ...rangeShape,
    pattern: z.string().min(1),
    flags: z
      .string()
      .regex(/^[gimsuv]*$/, "Expected some of the flags i, m, s, u and v")
      .optional(),
    absent: z.boolean().optional(),
    /** The fixture matches on purpose: the check is that it still does. */
    kept: z.boolean().optional(),
  })
  .superRefine(checkSource)
  .superRefine(checkRange)
  .superRefine(({ pattern, flags }, context) => checkPattern(pattern, context, flags))
  .refine(({ absent, min, max }) => !absent || (!min && !max), "absent cannot go with min or max");
type Options = z.infer<typeof options>;

export const regexCheck: CheckType<Options> = {
  type: "regex",
  version: 1,
  options,

  async grade(evidence, { pattern, flags, absent, min, max, ...source }) {
    const read = await readText(evidence, source);
    if (read.text === undefined) return missingFile(read);
    const { count, first } = findMatches(pattern, read.text, flags);
    const example = first ? ` (${excerpt(first[0])})` : "";
    const found = `/${pattern}/ has ${counted(count, "match", "matches")} in ${read.title}${example}`;
    if (source.file && first) {
      const line = read.text.slice(0, first.index).split("\n").length;
      read.evidence = [{ path: source.file, line }];
    }
    return gradeCount({ ...read, count, found }, atLeastOne({ min, max: absent ? 0 : max }));
  },

  async lint(untouched, { pattern, flags, file, absent, kept, min, max }) {
    if (!file || kept || absent || max === 0) return undefined;
    const { count } = findMatches(pattern, textOf(await untouched.after(file)), flags);
    const { verdict } = gradeCount({ count, found: "" }, atLeastOne({ min, max }));
    if (count === 0 || verdict !== "pass") return undefined;
    return `/${pattern}/ already matches ${file} in the untouched fixture. If it must only stay, add kept: true.`;
  },
};
