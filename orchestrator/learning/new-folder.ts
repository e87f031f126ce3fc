import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError, messageOf } from "../errors.ts";
import { contentOf, type Files, innerPath } from "../suite/files.ts";
import { whereIs } from "../suite/where.ts";

/** The folder must be absent or empty, so that nothing is overwritten. */
export function writeNewFolder(folder: string, files: Files): void {
  const entries = [...files].map(([path, entry]) => ({
    path: join(folder, innerPath(path, whereIs(folder))),
    entry,
  }));
  try {
    if (existsSync(folder) && readdirSync(folder).length > 0) throw new Error("it is not empty");
    // Every folder exists before any link does, so nothing is written through one.
    for (const { path } of entries) mkdirSync(dirname(path), { recursive: true });
    for (const { path, entry } of entries) {
      if (entry.kind === "link") symlinkSync(entry.target, path);
      if (entry.kind !== "file") continue;
      writeFileSync(path, contentOf(entry), { flag: "wx", mode: entry.executable ? 0o755 : 0o644 });
    }
  } catch (cause) {
    throw new InputError(`Cannot write ${folder}: ${messageOf(cause)}. Give a new folder.`, {
      cause,
    });
  }
}
