import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { limits } from "./limits.ts";
import { blame, shown, type Where, whereIs } from "./where.ts";

/** Without a byte order mark or CRLF, so that a file saved on Windows freezes to the same hash. */
export function decodeText(content: Buffer, where: Where): string {
  if (!isUtf8(content) || content.includes(0)) {
    throw where.error("This is not UTF-8 text. Save it as UTF-8.");
  }
  return new TextDecoder().decode(content).replace(/\r\n?/g, "\n");
}

export function requireTextSize(
  bytes: number,
  where: Where,
  most: number = limits.textBytes,
): void {
  if (bytes <= most) return;
  throw where.error(`This has ${bytes} bytes, and the limit is ${most}.`);
}

/** The caller has confined the path. */
export function readText(file: string, mostBytes?: number): string {
  const where = whereIs(shown(file));
  try {
    requireTextSize(statSync(file).size, where, mostBytes);
    return decodeText(readFileSync(file), where);
  } catch (fault) {
    throw blame(where, fault);
  }
}

/** The length of a value's keys and texts, each counted as often as it would be written out. */
export function charactersIn(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 0;
  return Object.entries(value).reduce(
    (sum, [key, item]) => sum + key.length + charactersIn(item),
    0,
  );
}
