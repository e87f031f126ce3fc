import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { stringify } from "yaml";

/** Text and bytes are written as they are, and any other object as YAML. */
export type Files = Record<string, string | Uint8Array | object>;

/** An empty folder, removed when the run ends. */
export function tempFolder(): string {
  return mkdtempSync(join(process.env.SWEEPYARD_TEST_FOLDER ?? tmpdir(), "t-"));
}

/** Writes files by relative path, and returns their folder. One that starts with #! can be run. */
export function writeFolder(files: Files, folder = tempFolder()): string {
  for (const [path, value] of Object.entries(files)) {
    const isRaw = typeof value === "string" || value instanceof Uint8Array;
    const content = isRaw ? value : stringify(value);
    const mode = typeof content === "string" && content.startsWith("#!") ? 0o755 : 0o644;
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { mode });
  }
  return folder;
}
