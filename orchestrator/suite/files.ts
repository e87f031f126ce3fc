import { createReadStream, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, posix } from "node:path";
import ignore, { type Ignore } from "ignore";
import { limits } from "./limits.ts";
import { blame, shown, type Where } from "./where.ts";

/** Its content stays on disk until it is needed, unless `source` is the content itself. */
export interface FileEntry {
  kind: "file";
  executable: boolean;
  size: number;
  source: string | Buffer;
}
export type Entry = FileEntry | { kind: "link"; target: string } | { kind: "folder" };

/** A tree that is not yet frozen, by `/`-separated path. Only empty folders need an entry. */
export type Files = Map<string, Entry>;

export function fileOf(content: string | Buffer, executable = false): FileEntry {
  const source = Buffer.from(content);
  return { kind: "file", executable, size: source.length, source };
}

export function contentOf({ source }: FileEntry): Buffer {
  return typeof source === "string" ? readFileSync(source) : source;
}

/** A large file comes in pieces, so that memory stays flat. */
export async function* chunksOf(entry: FileEntry): AsyncGenerator<Buffer> {
  const { source, size } = entry;
  const isLarge = typeof source === "string" && size > 1024 ** 2;
  let read = 0;
  for await (const chunk of isLarge ? createReadStream(source) : [contentOf(entry)]) {
    read += chunk.length;
    yield chunk;
  }
  if (read !== size) throw new Error(`${source} changed while it was being read.`);
}

/** `a`, then `a/b`, for `a/b/c`. */
export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

const isGitFolder = (name: string) => name.toLowerCase() === ".git";

/** A path that a user wrote for a place inside a tree. */
export function innerPath(written: string, where: Where): string {
  const path = posix.normalize(written).replace(/\/$/, "");
  const isRefused = (name: string) => ["", ".", ".."].includes(name) || isGitFolder(name);
  if (!path.split("/").some(isRefused) && !path.includes("\0")) return path;
  throw where.error(`${written} must be a relative path inside the tree, and not in .git.`);
}

/** Follows no link, and leaves out each `.git` and whatever `skip` picks. */
export function listFolder(
  folder: string,
  where: Where,
  skip: (path: string, isFolder: boolean) => boolean = () => false,
): Files {
  const files: Files = new Map();
  const tooMuch = (limit: string) => where.error(`${shown(folder)} has more than ${limit}.`);
  let bytes = 0;
  const visit = (path: string, depth: number): void => {
    const source = join(folder, path);
    const stats = lstatSync(source);
    if (path && skip(path, stats.isDirectory())) return;
    if (stats.isDirectory()) {
      const names = readdirSync(source).filter((name) => !isGitFolder(name));
      if (path && names.length === 0) files.set(path, { kind: "folder" });
      for (const name of names.sort()) visit(posix.join(path, name), depth + 1);
    } else if (stats.isSymbolicLink()) {
      files.set(path, { kind: "link", target: readlinkSync(source) });
    } else if (stats.isFile()) {
      const executable = (stats.mode & 0o100) !== 0;
      files.set(path, { kind: "file", executable, size: stats.size, source });
      bytes += stats.size;
    } else {
      throw where.error(`${shown(source)} is not a file, a folder or a link.`);
    }
    if (depth > limits.nesting) throw tooMuch(`${limits.nesting} levels`);
    if (files.size > limits.treeFiles) throw tooMuch(`${limits.treeFiles} files`);
    if (bytes > limits.treeBytes) throw tooMuch(`${limits.treeBytes} bytes`);
  };
  try {
    visit("", 0);
  } catch (fault) {
    throw blame(where, fault);
  }
  return files;
}

/** A file takes the place of a folder with its name, and a folder that of a file. */
export function overlay(below: Files, above: Files): Files {
  const folders = new Set([...above.keys()].flatMap(parentsOf));
  const replaces = (path: string) => (above.get(path)?.kind ?? "folder") !== "folder";
  const kept = [...below].filter(([path]) => !folders.has(path) && !parentsOf(path).some(replaces));
  return new Map([...kept, ...above]);
}

export function subtree(files: Files, folder: string): Files {
  const inside = [...files].filter(([path]) => path.startsWith(`${folder}/`));
  return new Map(inside.map(([path, entry]) => [path.slice(folder.length + 1), entry]));
}

/** Where a path ends once its links are followed. Undefined if it leaves the tree, or loops. */
export function followLinks(files: Files, path: string): string | undefined {
  const reached: string[] = [];
  const ahead = path.split("/");
  let hops = 0;
  for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
    const entry = files.get([...reached, name].join("/"));
    if (name === "..") {
      if (reached.pop() === undefined) return undefined;
    } else if (entry?.kind === "link") {
      if (posix.isAbsolute(entry.target) || ++hops > 40) return undefined;
      ahead.unshift(...entry.target.split("/"));
    } else if (name !== "" && name !== ".") {
      reached.push(name);
    }
  }
  return reached.join("/");
}

/** Applies a tree's `.gitignore` files as git does. A folder's path ends in `/`. */
export function ignoreRules(read: (path: string) => Entry | undefined): (path: string) => boolean {
  const rules = new Map<string, Ignore | undefined>();
  const rulesIn = (prefix: string): Ignore | undefined => {
    if (!rules.has(prefix)) {
      const entry = read(`${prefix}.gitignore`);
      const text = entry?.kind === "file" ? new TextDecoder().decode(contentOf(entry)) : "";
      const options = { ignorecase: false, allowRelativePaths: true };
      rules.set(prefix, text ? ignore(options).add(text) : undefined);
    }
    return rules.get(prefix);
  };
  const foldersOf = (path: string) => parentsOf(path.replace(/\/$/, "")).map((name) => `${name}/`);
  const matches = (path: string): boolean => {
    for (const prefix of ["", ...foldersOf(path)].reverse()) {
      const result = rulesIn(prefix)?.test(path.slice(prefix.length));
      if (result?.ignored || result?.unignored) return result.ignored;
    }
    return false;
  };
  return (path) => [...foldersOf(path), path].some(matches);
}

/** A shell cannot run a script with CRLF, and a check that never runs would fail every session. */
export function withUnixScripts(files: Files): Files {
  const converted = [...files].map(([path, entry]): [string, Entry] => {
    const isShell = /\.(ba)?sh$/.test(path);
    if (entry.kind !== "file" || entry.size > limits.textBytes) return [path, entry];
    if (!isShell && !entry.executable) return [path, entry];
    const bytes = contentOf(entry).toString("latin1");
    if (!(isShell ? /^[^\n]*\r\n/ : /^#![^\n]*\r\n/).test(bytes)) return [path, entry];
    const content = Buffer.from(bytes.replaceAll("\r\n", "\n"), "latin1");
    return [path, fileOf(content, entry.executable)];
  });
  return new Map(converted);
}
