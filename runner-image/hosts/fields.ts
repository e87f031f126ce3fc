// A host's output is untrusted, and these read it without a schema library, which is slow to load.

export type Fields = Record<string, unknown>;

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value && !Array.isArray(value) ? (value as Fields) : {};
}

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fieldsOf) : [];
}

export function stringOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function integerOf(value: unknown): number | undefined {
  return Number.isSafeInteger(value) ? Number(value) : undefined;
}

/** A message's content, given as a string or as blocks. */
export function textOf(content: unknown): string {
  const blocks = listOf(content).map((block) => stringOf(block.text));
  return stringOf(content) || blocks.filter(Boolean).join("\n");
}

/** Lays the settings that a session needs over those that an arm brought. */
export function overlay(base: unknown, settings: Fields): Fields {
  const merged = { ...fieldsOf(base) };
  for (const [key, value] of Object.entries(settings)) {
    if (value === undefined) continue;
    merged[key] = fieldsOf(value) === value ? overlay(merged[key], fieldsOf(value)) : value;
  }
  return merged;
}
