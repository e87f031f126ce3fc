import { closeSync, constants, fstatSync, openSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const maxFileBytes = 16 * 1024 * 1024;

/** A repository's refs and reflogs, as plain reads show them. No git process is involved. */
export interface RefFiles {
  /** Null when the head is detached. */
  branch: string | null;
  head: string | null;
  refs: Map<string, string>;
  /** The lines of every reflog, and of the other files that remember a former head. */
  history: Set<string>;
}

/** Undefined when the workspace has no repository. */
export function readRefFiles(workspace: string): RefFiles | undefined {
  const gitDir = join(workspace, ".git");
  const read = (path: string) => readPlainFile(join(gitDir, path));
  const headFile = read("HEAD");
  if (!headFile) return undefined;

  const refs = new Map<string, string>();
  for (const [, hash, ref] of read("packed-refs").matchAll(/^([0-9a-f]{40}) (refs\/\S+)$/gm)) {
    if (ref && hash && isHistoryRef(ref)) refs.set(ref, hash);
  }
  for (const ref of filesUnder(gitDir, "refs").filter(isHistoryRef)) {
    const [hash] = hashesIn(read(ref));
    if (hash) refs.set(ref, hash);
  }

  const historyFiles = [
    "ORIG_HEAD",
    "logs/HEAD",
    ...filesUnder(gitDir, "logs/refs/heads"),
    ...filesUnder(gitDir, "worktrees").filter((path) => path.endsWith("/HEAD")),
  ];
  const branch = /^ref: refs\/heads\/(\S+)/.exec(headFile)?.[1] ?? null;
  return {
    branch,
    head: (branch ? refs.get(`refs/heads/${branch}`) : hashesIn(headFile)[0]) ?? null,
    refs,
    history: new Set(historyFiles.flatMap((path) => read(path).split("\n"))),
  };
}

/** The one or two hashes that start a line of a ref or a reflog. */
export function hashesIn(line: string): string[] {
  return line
    .trim()
    .split(" ", 2)
    .filter((word) => /^[0-9a-f]{40}$/.test(word) && !/^0+$/.test(word));
}

/** Stashes and notes are stored as commits, but nobody means them by the word. */
function isHistoryRef(ref: string): boolean {
  return /^refs\/(heads|tags|remotes)\//.test(ref);
}

function filesUnder(root: string, folder: string): string[] {
  try {
    return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      return entry.isDirectory() ? filesUnder(root, path) : [path];
    });
  } catch {
    return [];
  }
}

/** The agent owns these files, so one may be a link to a private file, or a pipe that blocks. */
function readPlainFile(path: string): string {
  let descriptor: number;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch {
    return "";
  }
  try {
    const stats = fstatSync(descriptor);
    return stats.isFile() && stats.size <= maxFileBytes ? readFileSync(descriptor, "utf8") : "";
  } finally {
    closeSync(descriptor);
  }
}
