import * as z from "zod";
import { changedLines, finalChanges } from "./changes.ts";
import type { CheckType } from "./check-type.ts";
import { counted } from "./counted.ts";
import { globMatcher, globsSchema } from "./globs.ts";
import { countSchema, gradeCount, listed } from "./range.ts";

const options = z
  .strictObject({
    allow: globsSchema,
    forbid: globsSchema,
    require: globsSchema,
    minFiles: countSchema,
    maxFiles: countSchema,
    maxLines: countSchema,
  })
  .partial()
  .refine(
    (given) => Object.keys(given).length > 0,
    "Give one of allow, forbid, require, minFiles, maxFiles and maxLines",
  );

export const diffScopeCheck: CheckType<z.infer<typeof options>> = {
  type: "diff-scope",
  version: 1,
  options,
  async grade(evidence, { allow, forbid = [], require = [], minFiles, maxFiles, maxLines }) {
    const paths = finalChanges(evidence).map(({ path }) => path);
    const isForbidden = forbid.length > 0 ? globMatcher(forbid) : () => false;
    const strays = paths.filter((path) => isForbidden(path) || !globMatcher(allow)(path));
    if (strays.length > 0) {
      const found = `${counted(strays.length, "file")} changed out of scope${listed(strays)}`;
      const pointers = strays.map((path) => ({ path }));
      return gradeCount({ count: strays.length, found, evidence: pointers }, { max: 0 });
    }

    const unmet = require.find((glob) => !paths.some(globMatcher([glob])));
    if (unmet) return { verdict: "fail", reason: `No changed path matches ${unmet}.` };

    const pointers = paths.map((path) => ({ path }));
    const found = `${counted(paths.length, "file")} changed${listed(paths)}`;
    const range = { min: minFiles, max: maxFiles };
    const byFiles = gradeCount({ count: paths.length, found, evidence: pointers }, range);
    if (byFiles.verdict === "fail" || maxLines === undefined) return byFiles;

    const edits = await Promise.all(paths.map((path) => changedLines(evidence, path)));
    const count = edits.reduce((sum, { added, removed }) => sum + added.length + removed.length, 0);
    const lines = `${counted(count, "line")} added or removed`;
    return gradeCount({ count, found: lines, evidence: pointers }, { max: maxLines });
  },
};
