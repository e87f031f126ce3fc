import { randomBytes } from "node:crypto";
import { z } from "zod";
import { messageOf, ServiceError } from "../errors.ts";
import type { Store } from "./store.ts";

/** How many objects are read or written at once. */
export const storeConcurrency = 24;

export function parseRecord<Shape>(key: string, text: string, schema: z.ZodType<Shape>): Shape {
  try {
    return schema.parse(JSON.parse(text));
  } catch (cause) {
    const fault = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause);
    throw new ServiceError(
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

/** A JSON Lines object's records; none if it is absent. */
export async function readRecords<Shape>(
  store: Store,
  key: string,
  schema: z.ZodType<Shape>,
): Promise<Shape[]> {
  const lines = (await store.get(key))?.toString().split("\n") ?? [];
  return lines.filter(Boolean).map((line) => parseRecord(key, line, schema));
}

export function jsonLines(records: readonly unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

/** A name that is unique, and sorts by time. */
export function stampedName(): string {
  const time = new Date().toISOString().replace(/[-:.]/g, "");
  return `${time}-${randomBytes(4).toString("hex")}`;
}
