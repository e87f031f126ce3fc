import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { contains, shown, whereIs } from "../where.ts";
import type { Import } from "./importer.ts";

/** The folder itself, or the one that holds the file. */
export function folderOf(path: string): string {
  return statSync(path).isDirectory() ? path : dirname(path);
}

/** The nearest folder, from `folder` up to `top`, that has one of the files. */
export function nearestFolder(folder: string, names: string[], top = "/"): string | undefined {
  if (!contains(top, folder)) return undefined;
  if (names.some((name) => existsSync(join(folder, name)))) return folder;
  return dirname(folder) === folder ? undefined : nearestFolder(dirname(folder), names, top);
}

/** Two skills' suites measure different things, so they make no one sweep. */
export function severalSuites(path: string, suites: string[]): Error {
  const names = suites.slice(0, 5).map(shown).join(", ") + (suites.length > 5 ? ", …" : "");
  return whereIs(shown(path)).error(`This holds ${suites.length} suites. Name one: ${names}`);
}

export function onlyFile({ path, files }: Import): string {
  if (files.length > 1) throw severalSuites(path, files);
  return files[0];
}
