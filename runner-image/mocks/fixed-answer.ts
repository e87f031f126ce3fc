import { posix } from "node:path";
import {
  type Expectation,
  expectedPattern,
  type MockAnswer,
  type MockTool,
} from "../protocol/mocks.ts";

export type Input = Record<string, unknown>;

const typeNames = ["string", "number", "boolean", "array", "object"];

function valueAt(input: Input, path: string): unknown {
  let value: unknown = input;
  for (const key of path.split(".")) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Input)[key];
  }
  return value;
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

function meets(value: unknown, expectation: Expectation): boolean {
  if (value === undefined) return false;
  if (Array.isArray(expectation)) return expectation.map(textOf).includes(textOf(value));
  if (expectation === "integer") return Number.isInteger(value);
  if (typeof expectation === "string" && typeNames.includes(expectation)) {
    return value !== null && (Array.isArray(value) ? "array" : typeof value) === expectation;
  }
  return expectedPattern(expectation)?.test(textOf(value)) ?? textOf(value) === textOf(expectation);
}

/** Why the input breaks the tool's `expect`, if it does. */
export function violationOf(tool: MockTool, input: Input): string | undefined {
  for (const [path, expectation] of Object.entries(tool.expect)) {
    const value = valueAt(input, path);
    if (meets(value, expectation)) continue;
    const given = JSON.stringify(value) ?? "missing";
    return `${path} is ${given}, where the mock expects ${textOf(expectation)}`;
  }
  return undefined;
}

const placeholder = /\{\{\s*(?:input\.([^{}\s]+)|file:((?:[^{}]|\{input\.[^{}]+\})+?))\s*\}\}/g;

/** Fills the body in one pass, so that nothing that the agent sent is read as a placeholder. */
export function fixedAnswer(
  tool: MockTool,
  files: Record<string, string>,
  input: Input,
): MockAnswer {
  const field = (path: string) => textOf(valueAt(input, path));
  let missing: string | undefined;
  const output = tool.body.replace(placeholder, (_, path?: string, template?: string) => {
    if (path) return field(path);
    const filled = template?.replace(/\{input\.([^{}]+)\}/g, (_, inner) => field(inner)) ?? "";
    const name = posix.normalize(filled.trim());
    if (!Object.hasOwn(files, name)) missing = name;
    return files[name] ?? "";
  });
  if (missing) return { verdict: "tool_error", output: `The mock has no file ${missing}.` };
  return { verdict: tool.error ? "tool_error" : "ok", output };
}
