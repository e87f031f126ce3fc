import * as z from "zod";
import { suggestion } from "./where.ts";

export interface Fault {
  path: PropertyKey[];
  message: string;
  kind: "wants-text" | "wrong-type" | "unknown-key" | "other";
}

const typeWords: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a mapping of keys to values",
  record: "a mapping of keys to values",
};

/** Words zod's issues for someone who writes YAML. */
export function faultWording(otherKeys: readonly string[]): z.core.$ZodErrorMap {
  return (issue) => {
    if (issue.code === "unrecognized_keys") {
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      const [key = ""] = issue.keys;
      return `There is no such key. ${suggestion(key, [...known, ...otherKeys])}`;
    }
    if (issue.input === undefined) return "It is missing.";
    if (issue.input === null) return "It is empty. Give it a value, or leave it out.";
    if (issue.code === "invalid_type") {
      const isQuoted = issue.expected === "number" && /^[\d.]+$/.test(String(issue.input));
      if (isQuoted) return "Expected a number, without quotes.";
      return `Expected ${typeWords[issue.expected] ?? issue.expected}.`;
    }
    if (issue.code === "invalid_value") {
      const advice = suggestion(String(issue.input), issue.values.map(String));
      return `${JSON.stringify(issue.input)} is not allowed here. ${advice}`;
    }
    return undefined;
  };
}

/** A misspelt key comes first, since it often explains the other faults. */
export function faultsOf(issues: readonly z.core.$ZodIssue[], base: PropertyKey[] = []): Fault[] {
  const faults = issues.flatMap((issue) => faultsOfIssue(issue, [...base, ...issue.path]));
  const isMisspelt = (fault: Fault) => fault.kind === "unknown-key";
  return [...faults.filter(isMisspelt), ...faults.filter((fault) => !isMisspelt(fault))];
}

function faultsOfIssue(issue: z.core.$ZodIssue, path: PropertyKey[]): Fault[] {
  const { message } = issue;
  if (issue.code === "invalid_union" && issue.errors.length > 0) {
    const branches = issue.errors.map((issues) => faultsOf(issues, path));
    return branches.sort((a, b) => misfit(a, path.length) - misfit(b, path.length))[0] ?? [];
  }
  if (issue.code === "invalid_key") return faultsOf(issue.issues, path);
  if (issue.code === "unrecognized_keys") {
    return [{ path: [...path, ...issue.keys.slice(0, 1)], message, kind: "unknown-key" }];
  }
  if (issue.code === "invalid_type") {
    return [{ path, message, kind: issue.expected === "string" ? "wants-text" : "wrong-type" }];
  }
  return [{ path, message, kind: "other" }];
}

/** How unlikely it is that this branch of a union is the one that the user meant. */
function misfit(faults: Fault[], depth: number): number {
  const costs = faults.map(({ path, kind, message }): number => {
    if (path.length === depth && kind === "wrong-type") return 1_000_001;
    if (path.length === depth && kind === "wants-text") return 1_000_000;
    if (path.length > depth + 1) return 0;
    return kind === "unknown-key" && !message.includes("Did you mean") ? 3 : 1;
  });
  return costs.reduce((sum, cost) => sum + cost, 0);
}
