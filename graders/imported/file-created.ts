import * as z from "zod";
import type { CheckType } from "../check-type.ts";
import { counted } from "../counted.ts";
import { globSchema } from "../globs.ts";
import { gradeCount, listed } from "../range.ts";
import { createdPaths, pathMatcher } from "./target.ts";

const options = z.strictObject({ path: globSchema, exists: z.boolean().default(true) });

export const fileCreatedCheck: CheckType<z.infer<typeof options>> = {
  type: "file-created",
  version: 1,
  options,
  grade(evidence, { path, exists }) {
    const matches = pathMatcher(path);
    const created = createdPaths(evidence).filter((each) => matches(each));
    const others = evidence.outcome.changes.flatMap(({ path, change }) =>
      change !== "added" && matches(path) ? `${path} was ${change}` : [],
    );
    const note = others.length > 0 ? `; only new files count${listed(others)}` : "";
    const count = {
      count: created.length,
      found: `The session created ${counted(created.length, "file")} matching ${path}${note}`,
      evidence: created.map((path) => ({ path })),
    };
    return gradeCount(count, exists ? { min: 1 } : { max: 0 });
  },
};
