import type { Comment } from "@babel/types";
import * as z from "zod";
import type { CheckType } from "./check-type.ts";
import { counted } from "./counted.ts";
import { Unsettled } from "./evidence.ts";
import { globsSchema } from "./globs.ts";
import { matching, patternSchema } from "./pattern.ts";
import { checkRange, gradeCount, rangeShape } from "./range.ts";
import {
  describeFindings,
  type Finding,
  findingAt,
  introduced,
  nameOf,
  noCode,
  nodesOf,
  type Parsed,
  pointersTo,
} from "./syntax.ts";

const options = z
  .strictObject({
    ...rangeShape,
    paths: globsSchema.optional(),
    matching: patternSchema.optional(),
    except: patternSchema.optional(),
    above: z.string().min(1).optional(),
  })
  .superRefine(checkRange);
type Options = z.infer<typeof options>;

function commentsAbove({ tree }: Parsed, name: string): Comment[] {
  const leading = [...nodesOf(tree.program)].flatMap(([node]) =>
    node.type !== "Identifier" && nameOf(node) === name ? (node.leadingComments ?? []) : [],
  );
  return [...new Set(leading)];
}

function findComments(file: Parsed, options: Options): Finding[] {
  // The parser's own list has the comments that belong to no node, as before a closing brace.
  const comments = options.above ? commentsAbove(file, options.above) : (file.tree.comments ?? []);
  const all = comments.map((comment) => findingAt(comment, comment.value.trim()));
  const having = (pattern: string): Finding[] => matching(pattern, all, ({ text }) => text);
  const excepted = new Set(options.except ? having(options.except) : []);
  return (options.matching ? having(options.matching) : all).filter((one) => !excepted.has(one));
}

export const commentsCheck: CheckType<Options> = {
  type: "comments",
  version: 1,
  options,
  async grade(evidence, options) {
    const { min = 0, max = min > 0 ? undefined : 0 } = options;
    const code = await introduced(evidence, options.paths, (file) => findComments(file, options));
    const count = code.findings.length;
    const kind = `${options.matching ? ` matching /${options.matching}/` : ""}`;
    const place = options.above ? ` above ${options.above}` : "";
    const found = counted(count, "new comment") + kind + place + describeFindings(code.findings);
    const mayGrow = code.gap !== undefined;
    const grade = gradeCount({ count, found, mayGrow, evidence: pointersTo(code) }, { min, max });
    if (grade.verdict === "unknown") throw new Unsettled(code.gap);
    return code.read.length === 0 && min === 0 ? noCode : grade;
  },
};
