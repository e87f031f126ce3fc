import { dirname, join } from "node:path";
import ignore from "ignore";
import { readStart, type Snapshot } from "./snapshot.ts";

export type IsIgnored = (path: string, isFolder: boolean) => boolean;

/**
 * The `.gitignore` files as the agent first saw them, so that it cannot hide a change by adding a
 * rule. As in git, a tracked file is never ignored.
 */
export function readIgnoreRules(root: string, first: Snapshot): IsIgnored {
  const files = [...first.keys()].filter((path) => /(^|\/)\.gitignore$/.test(path));
  if (files.length === 0) return () => false;

  const rulesByFolder = new Map(
    files.map((file) => {
      const text = readStart(join(root, file), 1024 * 1024)?.toString() ?? "";
      const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(text);
      return [file.slice(0, -".gitignore".length), rules];
    }),
  );
  const tracked = trackedPaths(readStart(join(root, ".git/index"), 64 * 1024 * 1024));
  return (path, isFolder) => {
    if (tracked.has(path)) return false;
    let ignored = false;
    let folder = "";
    for (const part of path.split("/")) {
      const verdict = rulesByFolder
        .get(folder)
        ?.test(path.slice(folder.length) + (isFolder ? "/" : ""));
      if (verdict?.ignored || verdict?.unignored) ignored = verdict.ignored;
      folder += `${part}/`;
    }
    return ignored;
  };
}

/** The files in git's index (versions 2 and 3), and their folders. Asking git would cost a process. */
function trackedPaths(index: Buffer | undefined): Set<string> {
  const paths = new Set<string>();
  if (!index || index.length < 12 || index.readUInt32BE(4) > 3) return paths;
  let offset = 12;
  for (let left = index.readUInt32BE(8); left > 0 && offset + 64 <= index.length; left--) {
    const hasMoreFlags = (index.readUInt16BE(offset + 60) & 0x4000) !== 0;
    const start = offset + (hasMoreFlags ? 64 : 62);
    const end = Math.max(index.indexOf(0, start), start);
    for (let path = index.toString("utf8", start, end); !paths.has(path); path = dirname(path)) {
      paths.add(path);
    }
    offset += (end - offset + 8) & ~7;
  }
  return paths;
}
