import * as z from "zod";
import { finalChanges, linesOf } from "./changes.ts";
import type { CheckType } from "./check-type.ts";
import { globsSchema } from "./globs.ts";

const options = z.strictObject({ max: z.number().int().positive(), paths: globsSchema.optional() });

export const fileLengthCheck: CheckType<z.infer<typeof options>> = {
  type: "file-length",
  version: 1,
  options,
  async grade(evidence, { max, paths }) {
    const written = finalChanges(evidence, paths).filter(({ change }) => change !== "deleted");
    if (written.length === 0) return { verdict: "n/a", reason: "No such file was written." };
    for (const { path } of written) {
      const content = await evidence.after(path);
      const { length } = content?.includes(0) ? [] : linesOf(content);
      if (length <= max || length <= linesOf(await evidence.before(path)).length) continue;
      const reason = `${path} grew to ${length} lines, over the limit of ${max}.`;
      return { verdict: "fail", reason, evidence: [{ path, line: max + 1 }] };
    }
    const pointers = written.slice(0, 20).map(({ path }) => ({ path }));
    return { verdict: "pass", reason: `No file grew past ${max} lines.`, evidence: pointers };
  },
};
