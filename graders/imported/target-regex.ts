import * as z from "zod";
import type { CheckType } from "../check-type.ts";
import { counted } from "../counted.ts";
import { checkPattern, findMatches } from "../pattern.ts";
import { atLeastOne, gradeCount, rangeShape } from "../range.ts";
import { missingFile } from "../text-source.ts";
import { readTarget, targetSchema } from "./target.ts";

const options = z
  .strictObject({
    ...rangeShape,
    target: targetSchema,
    pattern: z.string().min(1),
    flags: z.string().optional(),
  })
  .superRefine(({ pattern, flags }, context) => checkPattern(pattern, context, flags));

/** `regex`, for the targets that it cannot read. */
export const targetRegexCheck: CheckType<z.infer<typeof options>> = {
  type: "target-regex",
  version: 1,
  options,
  async grade(evidence, { target, pattern, flags, ...range }) {
    const read = await readTarget(evidence, target);
    if (read.text === undefined) return missingFile(read);
    const { count } = findMatches(pattern, read.text, flags);
    const found = `/${pattern}/ has ${counted(count, "match", "matches")} in ${read.title}`;
    return gradeCount({ ...read, count, found }, atLeastOne(range));
  },
};
