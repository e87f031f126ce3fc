import { createHash, hash } from "node:crypto";
import type { Readable } from "node:stream";
import { stringify } from "safe-stable-stringify";

export function sha256(content: string | Buffer): string {
  return hash("sha256", content);
}

export async function sha256OfStream(stream: Readable): Promise<string> {
  const digest = createHash("sha256");
  for await (const chunk of stream) digest.update(chunk);
  return digest.digest("hex");
}

/** The same for equal JSON values, whatever the order of their keys. */
export function hashOf(value: object): string {
  return sha256(stringify(value) ?? "");
}
