import type { Node } from "@babel/types";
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
  nodesOf,
  type Parsed,
  pointersTo,
  sourceOf,
} from "./syntax.ts";

const options = z.strictObject({
  style: z.enum(["options", "positional"]),
  max: z.number().int().positive().default(1),
  function: z.string().min(1).optional(),
  paths: globsSchema.optional(),
});

interface Signature extends Finding {
  name: string;
  arity: number;
  takesOptions: boolean;
}

const bindings = new Set([
  "VariableDeclarator",
  "ClassProperty",
  "ClassPrivateProperty",
  "ObjectProperty",
  "AssignmentExpression",
  "ExportDefaultDeclaration",
]);

/** A function that its author named, and so chose the parameters of. A callback's are given. */
function declared(node: Node, parent?: Node): { name?: string; params: Node[] } | undefined {
  switch (node.type) {
    case "ClassMethod":
    case "ClassPrivateMethod":
    case "TSDeclareMethod":
    case "ObjectMethod":
      return node.kind === "method" ? { name: nameOf(node), params: node.params } : undefined;
    case "FunctionDeclaration":
    case "TSDeclareFunction":
      return { name: nameOf(node), params: node.params };
    case "TSMethodSignature":
      return { name: nameOf(node), params: node.parameters };
    case "FunctionExpression":
    case "ArrowFunctionExpression":
      if (!bindings.has(parent?.type ?? "")) return undefined;
      return { name: nameOf(parent) ?? nameOf(node), params: node.params };
    default:
      return undefined;
  }
}

function isOptionsObject(parameter: Node): boolean {
  if (parameter.type === "AssignmentPattern") {
    const { left, right } = parameter;
    return right.type === "ObjectExpression" || isOptionsObject(left);
  }
  if (parameter.type !== "Identifier") return parameter.type === "ObjectPattern";
  if (/^(options|opts|params)$/.test(parameter.name)) return true;
  const annotation = parameter.typeAnnotation;
  const type = annotation?.type === "TSTypeAnnotation" ? annotation.typeAnnotation : undefined;
  if (type?.type !== "TSTypeReference") return type?.type === "TSTypeLiteral";
  // A record of the domain, such as an `Invoice`, is an argument like any other.
  return /(Options|Opts|Params|Args)$/.test(nameOf(type.typeName) ?? "");
}

function findSignatures(file: Parsed): Signature[] {
  const inArguments = new Set<Node | undefined>();
  const signatures: Signature[] = [];
  for (const [node, parent] of nodesOf(file.tree.program)) {
    // The handlers in `subscribe({ next(value, index) {} })` are callbacks too.
    const isArgument = node.type === "ObjectExpression" && parent && "arguments" in parent;
    if (isArgument || (node.type === "ObjectProperty" && inArguments.has(parent))) {
      inArguments.add(node);
    }
    const found = inArguments.has(parent) ? undefined : declared(node, parent);
    if (!found) continue;
    const name = found.name ?? "default";
    const params = found.params.filter((parameter) => nameOf(parameter) !== "this");
    const text = `${name}(${params.map((parameter) => sourceOf(file, parameter)).join(", ")})`;
    const [arity, takesOptions] = [params.length, params.some(isOptionsObject)];
    const identity = `${name}/${arity}/${takesOptions}`;
    signatures.push({ ...findingAt(node, text, identity), name, arity, takesOptions });
  }
  return signatures;
}

export const parametersCheck: CheckType<z.infer<typeof options>> = {
  type: "parameters",
  version: 1,
  options,
  async grade(evidence, { style, max, function: wanted, paths }) {
    const code = await introduced(evidence, paths, (file) =>
      findSignatures(file).filter(({ name }) => name === (wanted ?? name)),
    );
    const wrong = code.findings.filter((signature) =>
      style === "options" ? signature.arity > max : signature.takesOptions,
    );
    const fault = style === "options" ? `over ${counted(max, "parameter")}` : "an options object";
    if (wrong.length === 0 && code.gap) throw new Unsettled(code.gap);
    if (code.findings.length === 0) {
      if (!wanted) return { verdict: "n/a", reason: "No signature is new." };
      return { verdict: "fail", reason: `No new signature is named ${wanted}.` };
    }
    const findings = wrong.length > 0 ? wrong : code.findings;
    const share = `${wrong.length} of ${counted(code.findings.length, "new signature")}`;
    const found = `${share} with ${fault}${describeFindings(findings)}`;
    const pointers = pointersTo({ ...code, findings });
    return gradeCount({ count: wrong.length, found, evidence: pointers }, { max: 0 });
  },
};
