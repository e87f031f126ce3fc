import type { Node, TSType } from "@babel/types";
import * as z from "zod";
import type { CheckType } from "./check-type.ts";
import { counted } from "./counted.ts";
import { Unsettled } from "./evidence.ts";
import { globsSchema } from "./globs.ts";
import { gradeCount } from "./range.ts";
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
  sourceOf,
} from "./syntax.ts";

const kindSchema = z.enum(["any", "assertion", "non-null", "suppression"]);
type Kind = z.infer<typeof kindSchema>;

const options = z.strictObject({
  forbid: z.array(kindSchema).min(1).default(kindSchema.options),
  paths: globsSchema.optional(),
});

function isSafeTarget(type: TSType): boolean {
  if (type.type === "TSUnknownKeyword") return true;
  return type.type === "TSTypeReference" && nameOf(type.typeName) === "const";
}

function kindOf(node: Node): Kind | undefined {
  if (node.type === "TSAnyKeyword") return "any";
  if (node.type === "TSNonNullExpression" || ("definite" in node && node.definite)) {
    return "non-null";
  }
  const isCast = node.type === "TSAsExpression" || node.type === "TSTypeAssertion";
  return isCast && !isSafeTarget(node.typeAnnotation) ? "assertion" : undefined;
}

function findUnsafe(file: Parsed, forbid: Kind[]): Finding[] {
  const findings: Finding[] = [];
  for (const [node] of nodesOf(file.tree.program)) {
    const kind = kindOf(node);
    if (!kind || !forbid.includes(kind)) continue;
    // An old cast stays old when the expression inside it is edited.
    const target = kind === "assertion" && "typeAnnotation" in node && node.typeAnnotation;
    const text = sourceOf(file, node);
    findings.push(findingAt(node, text, target ? `as ${sourceOf(file, target)}` : text));
  }
  for (const comment of forbid.includes("suppression") ? (file.tree.comments ?? []) : []) {
    const [, directive] = /^[\s/*]*(@ts-(?:ignore|expect-error|nocheck))/.exec(comment.value) ?? [];
    if (directive) findings.push(findingAt(comment, directive));
  }
  return findings;
}

export const unsafeTypesCheck: CheckType<z.infer<typeof options>> = {
  type: "unsafe-types",
  version: 1,
  options,
  async grade(evidence, { forbid, paths }) {
    const code = await introduced(evidence, paths, (file) => findUnsafe(file, forbid));
    const count = code.findings.length;
    if (count === 0 && code.gap) throw new Unsettled(code.gap);
    if (code.read.length === 0) return noCode;
    const found = counted(count, "new unsafe type") + describeFindings(code.findings);
    return gradeCount({ count, found, evidence: pointersTo(code) }, { max: 0 });
  },
};
