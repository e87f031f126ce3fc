import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { parentsOf } from "../files.ts";
import { limits } from "../limits.ts";
import { contains, shown, whereIs } from "../where.ts";
import type { Import } from "./importer.ts";

/** The folder itself, or the one that holds the file. */
export function folderOf(path: string): string {
  return statSync(path).isDirectory() ? path : dirname(path);
}

const unsearched = ["node_modules", ".git", ".sweepyard"];
const deepest = 12;

/**
 * A linked folder is looked into and not searched. Reading its case then confines it, so the case
 * runs or is refused, and is never skipped.
 */
export function filesNamed(names: string[], path: string, depth = 0): string[] {
  if (depth === 0 && statSync(path).isFile()) return [path];
  const found = readdirSync(path, { withFileTypes: true }).flatMap((entry) => {
    const child = join(path, entry.name);
    if (names.includes(entry.name)) return child;
    if (entry.isSymbolicLink()) return names.map((name) => join(child, name)).filter(existsSync);
    const isSearched = entry.isDirectory() && depth < deepest && !unsearched.includes(entry.name);
    return isSearched ? filesNamed(names, child, depth + 1) : [];
  });
  return depth === 0 ? found.sort() : found;
}

/** Tells one tool's file from another's of the same name. One that cannot be read is claimed. */
export function mentions(file: string, keys: RegExp): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > limits.textBytes) return true;
  return keys.test(readFileSync(file, "utf8").replaceAll("\0", ""));
}

/** The folders that hold the files, less those inside another: what a case holds is its fixture. */
export function caseFoldersOf(files: string[]): string[] {
  const folders = new Set(files.map((file) => dirname(file)));
  return [...folders].filter((folder) => !parentsOf(folder).some((above) => folders.has(above)));
}

/**
 * The nearest folder, from `folder` up to `top`, that has one of the files. The search ends at a
 * repository's root, so a cloned suite is never taken for a part of the folder that it lies in.
 */
export function nearestFolder(folder: string, names: string[], top = "/"): string | undefined {
  if (!contains(top, folder)) return undefined;
  if (names.some((name) => existsSync(join(folder, name)))) return folder;
  const isLast = dirname(folder) === folder || existsSync(join(folder, ".git"));
  return isLast ? undefined : nearestFolder(dirname(folder), names, top);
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
