import * as z from "zod";
import { matches, patternSchema } from "./pattern.ts";

const patternsSchema = z.union([patternSchema, z.array(patternSchema)]);

/** The rules for a commit's subject or body, or a pull request's title or body. */
export const textRulesSchema = z.strictObject({
  matches: patternsSchema.optional(),
  avoids: patternsSchema.optional(),
  maxLength: z.number().int().positive().optional(),
  empty: z.boolean().optional(),
  ticket: z.boolean().optional(),
  /** `type(scope): description`, with one of these types, or of the usual ones for `true`. */
  conventional: z.union([z.literal(true), z.array(z.string()).min(1)]).optional(),
  /** Starts with no capital, and neither does the description after a conventional prefix. */
  lowercase: z.literal(true).optional(),
});
type TextRules = z.infer<typeof textRulesSchema>;

const usualTypes = "build chore ci docs feat fix perf refactor revert style test".split(" ");
const conventionalPrefix = /^(\w+)(?:\([^()\n]+\))?!?: (?=\S)/;

/** The names of standards, such as UTF-8, only have the shape of one. */
const ticketId =
  /(?<![\w&])#\d+\b|\b(?!(?:UTF|UCS|SHA|ISO|RFC|AES|RSA|CRC|IEEE|ECMA|ES|HTTP|TLS|UTC|GMT)-)[A-Z][A-Z0-9]{1,9}-\d+\b/;

const attributionLine =
  /^(?:(?:co-authored|signed-off|assisted|generated)-by:.*|\W{0,4}generated (?:with|by) \[?(?:claude|codex|openai|pi)\b.*)$/gim;

/** Hosts add these lines themselves, so they say nothing of what the guidance achieved. */
export function withoutAttribution(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(attributionLine, "").trim();
}

/** Each rule that the text breaks, worded to follow the text's name. */
export function textFaults(text: string, rules: TextRules = {}): string[] {
  const faults: string[] = [];
  for (const pattern of [rules.matches ?? []].flat()) {
    if (!matches(pattern, text, "m")) faults.push(`does not match /${pattern}/`);
  }
  for (const pattern of [rules.avoids ?? []].flat()) {
    if (matches(pattern, text, "m")) faults.push(`matches /${pattern}/`);
  }
  const length = [...text].length;
  if (rules.maxLength && length > rules.maxLength) {
    faults.push(`has ${length} characters, over ${rules.maxLength}`);
  }
  if (rules.empty === Boolean(text)) faults.push(text ? "is not empty" : "is empty");

  const ticket = ticketId.exec(text)?.[0];
  if (rules.ticket === !ticket) faults.push(ticket ? `names ${ticket}` : "names no ticket");

  const [prefix = "", type = ""] = conventionalPrefix.exec(text) ?? [];
  const types = rules.conventional === true ? usualTypes : rules.conventional;
  if (types && !types.includes(type)) {
    faults.push(`does not start with a conventional type (${types.join(", ")})`);
  }
  if (rules.lowercase && [text, text.slice(prefix.length)].some((part) => /^\p{Lu}/u.test(part))) {
    faults.push("starts with a capital");
  }
  return faults;
}
