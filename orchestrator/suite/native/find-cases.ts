import { existsSync, readdirSync, statSync } from "node:fs";
import { join, posix, relative, resolve } from "node:path";
import picomatch from "picomatch";
import type { Confinement } from "../confinement.ts";
import { globAt } from "../glob.ts";
import { shown, type Where } from "../where.ts";
import type { YamlPlace } from "../yaml.ts";

function caseFileIn(folder: string): string | undefined {
  return ["case.yaml", "case.yml"].map((name) => join(folder, name)).find(existsSync);
}

/** Looks inside no case, whose repository may be large or hold a case.yaml of its own. */
function casesUnder(folder: string): string[] {
  if (caseFileIn(folder)) return [folder];
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith("."))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isSymbolicLink()) return caseFileIn(path) ? path : [];
      return entry.isDirectory() ? casesUnder(path) : [];
    });
}

/** Glob libraries either skip a linked folder or follow it anywhere. This confines each step. */
function expand(folder: string, parts: string[], where: Where, confinement: Confinement): string[] {
  const [part, ...rest] = parts;
  if (part !== undefined && (existsSync(join(folder, part)) || !picomatch.scan(part).isGlob)) {
    return expand(join(folder, part), rest, where, confinement);
  }
  confinement.path(where, folder, "folder");
  if (part === undefined) return [folder];
  if (part === "**") {
    const matches = globAt(where, parts.join("/"));
    return casesUnder(folder).filter((path) => matches(relative(folder, path)));
  }
  const matches = globAt(where, part);
  const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const [next = "*"] = rest;
  return readdirSync(folder)
    .filter((name) => matches(name))
    .map((name) => join(folder, name))
    .filter((path) => isFolder(picomatch.scan(next).isGlob ? path : join(path, next)))
    .flatMap((path) => expand(path, rest, where, confinement));
}

function tidy(glob: string): string {
  return posix.normalize(glob.replaceAll("\\", "/")).replace(/(?<=.)\/(case\.ya?ml)?$/, "");
}

/** Every folder that a glob matches must be a case, so that a misnamed file drops none silently. */
export function findCaseFiles(
  globs: string[],
  place: YamlPlace,
  confinement: Confinement,
): string[] {
  const exclusions = globs.flatMap((glob, index) =>
    glob.startsWith("!") ? globAt(place.item(index), tidy(glob.slice(1))) : [],
  );
  const isExcluded = (name: string) => exclusions.some((matches) => matches(name));
  const found = globs.flatMap((glob, index) => {
    if (glob.startsWith("!")) return [];
    const here = place.item(index);
    const start = resolve(place.folder, glob.startsWith("/") ? "/" : ".");
    const folders = expand(start, tidy(glob).split("/"), here, confinement);
    if (folders.length === 0) throw here.error(`${glob} matches no folder with a case.yaml.`);
    return folders.sort().flatMap((folder) => {
      const name = relative(place.folder, folder);
      const file = isExcluded(name) ? [] : caseFileIn(folder);
      if (file) return file;
      throw here.error(`${shown(folder)} has no case.yaml. If it is no case, add "!${name}" here.`);
    });
  });
  return [...new Set(found)];
}
