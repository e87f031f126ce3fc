import type * as z from "zod";
import type { CheckType } from "./check-type.ts";
import { counted } from "./counted.ts";
import { atLeastOne, checkRange, gradeCount, rangeShape } from "./range.ts";
import { countSentences } from "./sentences.ts";
import { checkSource, missingFile, readText, sourceSchema } from "./text-source.ts";

const options = sourceSchema
  .extend(rangeShape)
  .superRefine(checkSource)
  .superRefine(checkRange)
  .refine(({ min, max }) => min !== undefined || max !== undefined, "Give min, max or both");

function lengthCheck(
  unit: string,
  measure: (text: string) => number,
): CheckType<z.infer<typeof options>> {
  return {
    type: `${unit}s`,
    version: 1,
    options,
    async grade(evidence, { min, max, ...source }) {
      const read = await readText(evidence, source);
      if (read.text === undefined) return missingFile(read);
      const count = measure(read.text);
      const found = `${counted(count, unit)} in ${read.title}`;
      return gradeCount({ ...read, count, found }, atLeastOne({ min, max }));
    },
  };
}

export const wordsCheck = lengthCheck("word", (text) => text.match(/\S+/g)?.length ?? 0);
export const sentencesCheck = lengthCheck("sentence", countSentences);
