import * as z from "zod";
import type { Grade, Pointer } from "./verdict.ts";

export const countSchema = z.number().int().nonnegative();
export const rangeShape = { min: countSchema.optional(), max: countSchema.optional() };

export interface Range {
  min?: number;
  max?: number;
}

export function checkRange({ min, max }: Range, context: z.RefinementCtx): void {
  if (min !== undefined && max !== undefined && min > max) {
    context.addIssue({ code: "custom", path: ["min"], message: "min is above max" });
  }
}

/** At least one, unless the range says otherwise. */
export function atLeastOne({ min, max }: Range): Range {
  return { min: min ?? (max === 0 ? 0 : 1), max };
}

export interface Count {
  count: number;
  /** The count in words, as the start of a sentence. */
  found: string;
  /** The session might have gone on to raise it. */
  mayGrow?: boolean;
  evidence?: Pointer[];
}

const mostPointers = 20;

export function gradeCount({ count, found, mayGrow, evidence }: Count, range: Range): Grade {
  const { min = 0, max = Number.POSITIVE_INFINITY } = range;
  const grade = (verdict: Grade["verdict"], rest: string): Grade => ({
    verdict,
    reason: found + rest,
    evidence: evidence?.slice(0, mostPointers),
  });
  if (count > max) return grade("fail", max === 0 ? "." : `, over the limit of ${max}.`);
  if (mayGrow && (count < min || range.max !== undefined)) {
    return grade("unknown", " so far, but the record ends early.");
  }
  if (count < min) return grade("fail", min === 1 ? "." : `, short of ${min}.`);
  return grade("pass", ".");
}

const mostListed = 5;

/** The first few, to follow a count. */
export function listed(names: readonly string[]): string {
  if (names.length === 0) return "";
  return ` (${names.slice(0, mostListed).join(", ")}${names.length > mostListed ? ", …" : ""})`;
}
