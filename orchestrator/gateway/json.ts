// Requests come from a sandbox and answers from anywhere, and both APIs grow new fields every
// month. So they are read field by field, and a field of the wrong type reads as absent.

export type Fields = Record<string, unknown>;

export function fieldsIn(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

export function listIn(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fieldsIn) : [];
}

export function textIn(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function countIn(value: unknown): number | undefined {
  return typeof value === "number" && Number.isInteger(value) && value >= 0 && value < 1e9
    ? value
    : undefined;
}

export function parseFields(text: string): Fields {
  try {
    return fieldsIn(JSON.parse(text));
  } catch {
    return {};
  }
}

/** The items of a conversation with all of their parts, but not the arguments of tool calls. */
export function partsIn(items: unknown): Fields[] {
  const parts = listIn(items);
  for (const part of parts) {
    for (const inner of [part.content, part.output, part.source]) {
      if (typeof inner !== "object" || inner === null) continue;
      for (const child of [inner].flat()) parts.push(fieldsIn(child));
    }
  }
  return parts;
}
