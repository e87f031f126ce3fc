import { hash } from "node:crypto";
import type { ParserPlugin } from "@babel/parser";
import type { File, Node } from "@babel/types";
import { LRUCache } from "lru-cache";
import { codeFile, finalChanges, surplus, textOf } from "./changes.ts";
import { inSharedTime } from "./deadline.ts";
import { type Evidence, Unsettled } from "./evidence.ts";
import { listed } from "./range.ts";
import { excerpt } from "./text-source.ts";
import type { Grade, Pointer } from "./verdict.ts";

export interface Parsed {
  text: string;
  tree: File;
}

export interface Finding {
  /** Findings with equal keys are the same thing, wherever they stand. */
  key: string;
  text: string;
  line: number;
}

const scriptFile = /\.[cm]?[jt]sx?$/i;
const largestScript = 2 * 1024 * 1024;

function pluginsFor(path: string): ParserPlugin[] {
  const common: ParserPlugin[] = ["decorators", "decoratorAutoAccessors", "deprecatedImportAssert"];
  const typescript: ParserPlugin = ["typescript", { dts: /\.d\.[cm]?ts$/i.test(path) }];
  if (/\.[cm]?ts$/i.test(path)) return [...common, typescript];
  return /\.tsx$/i.test(path) ? [...common, typescript, "jsx"] : [...common, "jsx"];
}

// Several checks read each file, and all of a case's sessions start from the same ones. The size is
// that of the text, which its tree is many times.
const trees = new LRUCache<string, Parsed>({
  max: 200,
  maxSize: largestScript,
  sizeCalculation: ({ text }) => text.length + 1,
});

async function parseScript(path: string, content: Buffer): Promise<Parsed> {
  const key = hash("sha256", content) + path;
  const known = trees.get(key);
  if (known) return known;
  if (content.length > largestScript) throw new Unsettled(`${path} is too large to parse.`);
  const { parse } = await import("./babel-parser.ts");
  const text = textOf(content);
  // TypeScript's grammar makes the parser guess, and a few dozen nested guesses take for ever.
  const about = { name: `Parsing ${path}`, key, extraMs: text.length / 100 };
  const tree = await inSharedTime(about, () => {
    try {
      const plugins = pluginsFor(path);
      return parse(text, { sourceType: "unambiguous", errorRecovery: true, plugins });
    } catch (error) {
      throw new Unsettled(`${path} does not parse: ${error}`);
    }
  });
  trees.set(key, { text, tree });
  return { text, tree };
}

function isNode(value: unknown): value is Node {
  return typeof value === "object" && value !== null && "type" in value;
}

/** Every node, with its parent. It keeps its own stack, since an agent's code can nest deeply. */
export function* nodesOf(root: Node): Generator<[Node, Node | undefined]> {
  const stack: [Node, Node | undefined][] = [[root, undefined]];
  for (let next = stack.pop(); next; next = stack.pop()) {
    yield next;
    const [node] = next;
    for (const child of Object.values(node).flat().reverse()) {
      if (isNode(child)) stack.push([child, node]);
    }
  }
}

type Span = Pick<Node, "start" | "end" | "loc">;

export function sourceOf({ text }: Parsed, { start, end }: Span): string {
  return text.slice(start ?? 0, end ?? 0);
}

/** Its key ignores layout, so that code which was only reformatted is not new. */
export function findingAt(span: Span, text: string, identity = text): Finding {
  return { key: identity.replace(/\s+/g, ""), text, line: span.loc?.start.line ?? 1 };
}

export function nameOf(node: Node | null | undefined): string | undefined {
  if (!node) return undefined;
  switch (node.type) {
    case "Identifier":
      return node.name;
    case "StringLiteral":
      return node.value;
    case "ExportNamedDeclaration":
    case "ExportDefaultDeclaration":
      return nameOf(node.declaration);
    case "VariableDeclaration":
      return nameOf(node.declarations[0]);
    case "AssignmentExpression":
      return nameOf(node.left);
    case "MemberExpression":
      return nameOf(node.property);
    default:
      return nameOf("key" in node ? node.key : "id" in node ? node.id : undefined);
  }
}

export interface Introduced<Found> {
  findings: (Found & { path: string })[];
  /** The changed scripts that were read. */
  read: string[];
  /** Why some changed code was not. */
  gap?: string;
}

/** What the changed scripts hold now, less what they held before. */
export async function introduced<Found extends Finding>(
  evidence: Evidence,
  paths: string[] | undefined,
  find: (file: Parsed) => Found[],
): Promise<Introduced<Found>> {
  const findIn = async (path: string, content?: Buffer) =>
    content ? find(await parseScript(path, content)).map((found) => ({ ...found, path })) : [];
  const files = [];
  let gap: string | undefined;
  for (const { path, change } of finalChanges(evidence, paths)) {
    if (!scriptFile.test(path)) {
      const isUnread = change !== "deleted" && codeFile.test(path);
      if (isUnread) gap = `${path} is neither JavaScript nor TypeScript.`;
      continue;
    }
    try {
      const before = await findIn(path, await evidence.before(path));
      files.push({ path, change, before, after: await findIn(path, await evidence.after(path)) });
    } catch (error) {
      if (!(error instanceof Unsettled)) throw error;
      gap = error.message;
    }
  }
  // A file's own past cancels first, so that a finding points at the file that gained it.
  const keyOf = ({ key }: Finding): string => key;
  const gained = files.flatMap(({ before, after }) => surplus(after, before, keyOf));
  const lost = files.flatMap(({ before, after }) => surplus(before, after, keyOf));
  const read = files.flatMap(({ path, change }) => (change === "deleted" ? [] : path));
  return { findings: surplus(gained, lost, keyOf), read, gap };
}

export function describeFindings(findings: (Finding & { path: string })[]): string {
  return listed(findings.map(({ path, line, text }) => `${path}:${line} ${excerpt(text)}`));
}

export function pointersTo({ findings, read }: Introduced<Finding>): Pointer[] {
  if (findings.length === 0) return read.map((path) => ({ path }));
  return findings.map(({ path, line }) => ({ path, line }));
}

export const noCode: Grade = { verdict: "n/a", reason: "No JavaScript or TypeScript was written." };
