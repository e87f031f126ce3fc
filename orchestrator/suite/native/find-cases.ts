import { existsSync, readdirSync, statSync } from "node:fs";
import { join, posix, relative, resolve } from "node:path";
import picomatch from "picomatch";
import type { Confinement } from "../confinement.ts";
import { shown } from "../where.ts";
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
function expand(folder: string, parts: string[], confine: (path: string) => void): string[] {
  const [part, ...rest] = parts;
  if (part !== undefined && (existsSync(join(folder, part)) || !picomatch.scan(part).isGlob)) {
    return expand(join(folder, part), rest, confine);
  }
  confine(folder);
  if (part === undefined) return [folder];
  if (part === "**") {
    const matches = picomatch(parts.join("/"));
    return casesUnder(folder).filter((path) => matches(relative(folder, path)));
  }
  const matches = picomatch(part);
  const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const [next = "*"] = rest;
  return readdirSync(folder)
    .filter((name) => matches(name))
    .map((name) => join(folder, name))
    .filter((path) => isFolder(picomatch.scan(next).isGlob ? path : join(path, next)))
    .flatMap((path) => expand(path, rest, confine));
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
  const exclusions = globs.filter((glob) => /^!./.test(glob)).map((glob) => tidy(glob.slice(1)));
  const isExcluded = picomatch(exclusions);
  const found = globs.flatMap((glob, index) => {
    if (glob.startsWith("!")) return [];
    const here = place.item(index);
    const start = resolve(place.folder, glob.startsWith("/") ? "/" : ".");
    const folders = expand(start, tidy(glob).split("/"), (path) => {
      confinement.path(here, path, "folder");
    });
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
