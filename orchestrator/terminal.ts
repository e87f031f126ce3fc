import { stripVTControlCharacters } from "node:util";

/** Text from users and agents must not move the cursor, retitle the window or reorder a line. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text).replace(
    /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    "\ufffd",
  );
}

/** Data goes to standard output. */
export function print(text: string): void {
  process.stdout.write(`${plainText(text)}\n`);
}

/** Progress and advice go to standard error. */
export function tell(text: string): void {
  process.stderr.write(`${plainText(text)}\n`);
}

/** JSON escapes C0 controls itself, but leaves the C1 range, which some terminals obey. */
export function jsonText(value: unknown, indent?: number): string {
  return JSON.stringify(value, undefined, indent).replace(
    /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function printJson(value: unknown, indent?: number): void {
  process.stdout.write(`${jsonText(value, indent)}\n`);
}
