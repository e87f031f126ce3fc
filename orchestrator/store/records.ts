import { randomBytes } from "node:crypto";
import * as z from "zod";
import { memoized } from "../../graders/memoized.ts";
import { messageOf, ServiceError } from "../errors.ts";
import type { Store } from "./store.ts";

/** How many objects are read or written at once. */
export const storeConcurrency = 24;

/** Reading it again cannot help. */
export class DamagedRecord extends ServiceError {}

export function parseRecord<Shape>(key: string, text: string, schema: z.ZodType<Shape>): Shape {
  try {
    return schema.parse(JSON.parse(text));
  } catch (cause) {
    const fault = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause);
    throw new DamagedRecord(
      `${key} is damaged, or was written by a later release of Sweepyard:\n${fault}`,
      { cause },
    );
  }
}

export async function readRecord<Shape>(
  store: Store,
  key: string,
  schema: z.ZodType<Shape>,
): Promise<Shape | undefined> {
  const content = await store.get(key);
  return content && parseRecord(key, content.toString(), schema);
}

const compiledSchemas = memoized((schema: z.ZodType) => z.compile(schema));

/** Three times as quick, which repays the compiling where there are thousands of records. */
export function compiled<Shape>(schema: z.ZodType<Shape>): z.ZodType<Shape> {
  return compiledSchemas(schema) as z.ZodType<Shape>;
}

/** A JSON Lines object's records; none if it is absent. */
export async function readRecords<Shape>(
  store: Store,
  key: string,
  schema: z.ZodType<Shape>,
): Promise<Shape[]> {
  const lines = (await store.get(key))?.toString().split("\n") ?? [];
  return lines.filter(Boolean).map((line) => parseRecord(key, line, compiled(schema)));
}

/** As `readRecords`, but it holds little of the object at a time. */
export async function* streamRecords<Shape>(
  store: Store,
  key: string,
  schema: z.ZodType<Shape>,
): AsyncGenerator<Shape> {
  const parsed = (lines: string[]): Shape[] =>
    lines.filter(Boolean).map((line) => parseRecord(key, line, compiled(schema)));
  // Node's readline also ends a line at U+2028, which JSON may hold unescaped.
  let rest = "";
  for await (const text of (await store.stream(key))?.setEncoding("utf8") ?? []) {
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    yield* parsed(lines);
  }
  yield* parsed([rest]);
}

export function jsonLines(records: readonly unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

/** The last of the records that `appendRecord` wrote under a prefix. */
export async function lastRecord<Shape>(
  store: Store,
  prefix: string,
  schema: z.ZodType<Shape>,
): Promise<Shape | undefined> {
  const last = (await store.list(prefix)).at(-1);
  return last ? readRecord(store, last, schema) : undefined;
}

/** Records are numbered, since the clocks of two machines cannot put them in order. */
export async function appendRecord(store: Store, prefix: string, record: object): Promise<void> {
  const number = String((await store.list(prefix)).length).padStart(6, "0");
  await store.put(`${prefix}${number}-${stampedName()}.json`, JSON.stringify(record));
}

/** A name that is unique, and sorts by time. */
export function stampedName(): string {
  const time = new Date().toISOString().replace(/[-:.]/g, "");
  return `${time}-${randomBytes(4).toString("hex")}`;
}
