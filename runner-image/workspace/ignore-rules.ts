import { join } from "node:path";
import { readStart, type Snapshot } from "./snapshot.ts";

export type IsIgnored = (path: string, isFolder: boolean) => boolean;

/**
 * The `.gitignore` files as the agent first saw them, so that it cannot hide a change by adding a
 * rule. What came with the fixture is never ignored, as git never ignores a tracked file.
 */
export async function readIgnoreRules(
  root: string,
  first: Snapshot,
  fixture: Snapshot,
): Promise<IsIgnored> {
  const files = [...first.keys()].filter((path) => /(^|\/)\.gitignore$/.test(path));
  if (files.length === 0) return () => false;

  const { default: ignore } = await import("ignore");
  const rulesByFolder = new Map(
    files.map((file) => {
      const text = readStart(join(root, file), 1024 * 1024)?.toString() ?? "";
      const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(text);
      return [file.slice(0, -".gitignore".length), rules];
    }),
  );
  return (path, isFolder) => {
    if (fixture.has(path)) return false;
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
