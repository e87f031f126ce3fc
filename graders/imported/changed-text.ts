import * as z from "zod";
import { changedLines, finalChanges } from "../changes.ts";
import type { CheckType } from "../check-type.ts";
import { counted } from "../counted.ts";
import { gradeCount, listed } from "../range.ts";

const options = z.strictObject({ text: z.string().min(1), absent: z.boolean().default(false) });

/** Looks in the added and removed lines, each with its `+` or `-`, and never in their context. */
export const changedTextCheck: CheckType<z.infer<typeof options>> = {
  type: "changed-text",
  version: 1,
  options,
  async grade(evidence, { text, absent }) {
    const paths: string[] = [];
    for (const { path } of finalChanges(evidence, ["!**/{node_modules,coverage,.vitest}/**"])) {
      const { added, removed } = await changedLines(evidence, path);
      const lines = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
      if (lines.join("\n").includes(text)) paths.push(path);
    }
    const files = counted(paths.length, "file") + listed(paths);
    const count = {
      count: paths.length,
      found: `${JSON.stringify(text)} is in the changed lines of ${files}`,
      evidence: paths.map((path) => ({ path })),
    };
    return gradeCount(count, absent ? { max: 0 } : { min: 1 });
  },
};
