import { posix } from "node:path";
import { runInNewContext } from "node:vm";
import {
  type Expectation,
  expectedPattern,
  type MockAnswer,
  type MockTool,
} from "../protocol/mocks.ts";

export type Input = Record<string, unknown>;

const longestMatchMs = 2000;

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
  const [pattern, text] = [expectedPattern(expectation), textOf(value)];
  if (!pattern) return text === textOf(expectation);
  return runInNewContext("pattern.test(text)", { pattern, text }, { timeout: longestMatchMs });
}

/** The answer to an input that breaks the tool's `expect`, or that a pattern cannot decide. */
export function refusalOf(tool: MockTool, input: Input): MockAnswer | undefined {
  for (const [path, expectation] of Object.entries(tool.expect)) {
    const value = valueAt(input, path);
    try {
      if (meets(value, expectation)) continue;
    } catch {
      return {
        verdict: "fault",
        output: `The mock's ${textOf(expectation)} did not finish on ${path}. Simplify it.`,
      };
    }
    const given = JSON.stringify(value) ?? "missing";
    const output = `${path} is ${given}, where the mock expects ${textOf(expectation)}`;
    return { verdict: "abort", output };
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
