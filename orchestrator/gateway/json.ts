import { type Fields, fieldsOf, listOf } from "../../runner-image/hosts/fields.ts";
import { parseLine } from "../../runner-image/protocol/lines.ts";

// Requests come from a sandbox and answers from anywhere, and both APIs grow new fields every
// month. So they are read field by field, and a field of the wrong type reads as absent.

export function textIn(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function countIn(value: unknown): number | undefined {
  return typeof value === "number" && Number.isInteger(value) && value >= 0 && value < 1e9
    ? value
    : undefined;
}

export function parseFields(text: string): Fields {
  return fieldsOf(parseLine(text));
}

/** The items of a conversation with all of their parts, but not the arguments of tool calls. */
export function partsIn(items: unknown): Fields[] {
  const parts = listOf(items);
  for (const part of parts) {
    for (const inner of [part.content, part.output, part.source]) {
      if (typeof inner !== "object" || inner === null) continue;
      for (const child of [inner].flat()) parts.push(fieldsOf(child));
    }
  }
  return parts;
}
