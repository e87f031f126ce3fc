import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { blame, contains, shown, suggestion, type Where, whereIs } from "./where.ts";

export type PathKind = "file" | "folder" | "any";

/** The real path of what a user named, wherever it is. */
export function locate(where: Where, written: string, kind: PathKind): string {
  const path = resolve(where.folder, written.replaceAll("\\", "/"));
  try {
    if (!existsSync(path)) throw where.error(`${shown(path)} does not exist.${nearby(path)}`);
    const stats = statSync(path);
    const found = stats.isFile() ? "file" : stats.isDirectory() ? "folder" : undefined;
    if (found && [found, "any"].includes(kind)) return realpathSync(path);
    throw where.error(`${shown(path)} is not a ${kind === "any" ? "file or folder" : kind}.`);
  } catch (fault) {
    throw blame(where, fault);
  }
}

function nearby(path: string): string {
  if (!statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory()) return "";
  const advice = suggestion(basename(path), readdirSync(dirname(path)));
  return advice.startsWith("Did you mean") ? ` ${advice}` : "";
}

function enclosingRepository(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : enclosingRepository(dirname(folder));
}

/** Keeps a suite, which may be someone else's, from reading the operator's other files. */
export class Confinement {
  /** Real paths. The first is the suite's own folder. */
  private readonly roots: string[];

  constructor(
    readonly folder: string,
    allowed: readonly string[] = [],
  ) {
    const flag = whereIs("--allow-read");
    this.roots = [folder, ...allowed].map((root) => locate(flag, root, "folder"));
  }

  /** The real path of what is written at `where`. */
  path(where: Where, written: string, kind: PathKind): string {
    return within(this.roots, where, written, kind);
  }

  /**
   * As `path`, for a skill or plugin, which often lives beside its suite. The caller must read
   * only a folder that proves to be one.
   */
  guidanceFolder(where: Where, written: string): string {
    const project = enclosingRepository(this.folder) ?? dirname(this.folder);
    return within([...this.roots, project], where, written, "folder");
  }
}

function within(roots: string[], where: Where, written: string, kind: PathKind): string {
  const path = locate(where, written, kind);
  if (roots.some((root) => contains(root, path))) return path;
  const folder = statSync(path).isDirectory() ? path : dirname(path);
  throw where.error(
    `${written} leads to ${path}, outside the suite's folder. ` +
      `If you trust the suite with it, pass --allow-read ${folder}`,
  );
}
