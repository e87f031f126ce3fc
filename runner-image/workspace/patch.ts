import { isUtf8 } from "node:buffer";
import type { Stats } from "node:fs";
import { evidenceLimits } from "../protocol/members.ts";
import type { Change } from "../protocol/outcome.ts";
import type { ChangeTracker, Original } from "./change-tracker.ts";
import { lineDiff } from "./line-diff.ts";
import { chunksOf, type Snapshot } from "./snapshot.ts";

const maxFileBytes = 2 * 1024 * 1024;

/** The changes that the repository does not ignore, in git's format. */
export function patchOf(
  changes: Change[],
  tracker: ChangeTracker,
  final: Snapshot,
): { text: string; cut: boolean } {
  const patch = { text: "", cut: false };
  for (const { path, change, ignored } of changes) {
    if (ignored) continue;
    const before = tracker.originals.get(path);
    const stats = change === "deleted" ? undefined : final.get(path);
    const after = stats && { stats, content: () => chunksOf(`${tracker.root}/${path}`) };
    const [oldText, newText] = [textOf(before), textOf(after)];
    const from = before ? quoted(`a/${path}`) : "/dev/null";
    const to = after ? quoted(`b/${path}`) : "/dev/null";

    let text = `diff --git ${quoted(`a/${path}`)} ${quoted(`b/${path}`)}\n`;
    text += modeLines(before?.stats, after?.stats);
    if (oldText === undefined || newText === undefined) {
      text += `Binary files ${from} and ${to} differ\n`;
      patch.cut ||= [before, after].some(isLongText);
    } else if (oldText !== newText) {
      text += `--- ${from}\n+++ ${to}\n${lineDiff(oldText, newText)}`;
    }
    if (patch.text.length + text.length > evidenceLimits.diff) return { ...patch, cut: true };
    patch.text += text;
  }
  return patch;
}

/** Undefined for a file that is binary or too long. */
function textOf(file: Original | undefined): string | undefined {
  if (file && file.stats.size > maxFileBytes) return undefined;
  const content = Buffer.concat([...(file?.content() ?? [])]);
  return isUtf8(content) && !content.includes(0) ? content.toString() : undefined;
}

function isLongText(file: Original | undefined): boolean {
  if (!file || file.stats.size <= maxFileBytes) return false;
  const [start] = file.content();
  return !start?.includes(0);
}

function quoted(path: string): string {
  const json = JSON.stringify(path);
  return json === `"${path}"` ? path : json;
}

function modeLines(before: Stats | undefined, after: Stats | undefined): string {
  const [from, to] = [before, after].map((stats) => {
    if (stats?.isSymbolicLink()) return "120000";
    return stats && (stats.mode & 0o100 ? "100755" : "100644");
  });
  if (!from) return `new file mode ${to}\n`;
  if (!to) return `deleted file mode ${from}\n`;
  return from === to ? "" : `old mode ${from}\nnew mode ${to}\n`;
}
