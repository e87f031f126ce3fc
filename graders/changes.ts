import { diffArrays } from "diff";
import type { Change } from "../runner-image/protocol/outcome.ts";
import { evidenceMembers } from "../runner-image/protocol/outcome.ts";
import { type Evidence, Unsettled } from "./evidence.ts";
import { globMatcher } from "./globs.ts";

/** Throws unless the session left a whole workspace, which it would not have changed further. */
export function requireFinalState(evidence: Evidence): void {
  if (!evidence.finished) {
    throw new Unsettled("The session was curtailed, so its workspace is not final.");
  }
  const { collected, cut } = evidence.outcome;
  if (!collected) throw new Unsettled("The sandbox died before its state was collected.");
  if (cut.includes(evidenceMembers.workspace)) {
    throw new Unsettled("The workspace was too large or unreadable, and part of it was not kept.");
  }
}

/** What the session changed, of the files that the repository does not ignore. */
export function finalChanges(evidence: Evidence, paths?: string[]): Change[] {
  requireFinalState(evidence);
  const isWanted = globMatcher(paths);
  return evidence.outcome.changes.filter(({ path, ignored }) => !ignored && isWanted(path));
}

export const codeFile =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|scala|cs|php|c|h|cc|cpp|hpp|sh|lua|exs?|vue|svelte)$/i;

export function textOf(content: Buffer | undefined): string {
  return new TextDecoder().decode(content);
}

export function linesOf(content: Buffer | undefined): string[] {
  const text = textOf(content);
  return text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [];
}

const longestEdit = 5000;

export interface LineChanges {
  added: string[];
  removed: string[];
}

export async function changedLines(evidence: Evidence, path: string): Promise<LineChanges> {
  const contents = [await evidence.before(path), await evidence.after(path)];
  const [before = [], after = []] = contents.map((file) =>
    file?.includes(0) ? [] : linesOf(file),
  );
  if (before.length === 0 || after.length === 0) return { added: after, removed: before };
  // A true diff is quadratic in the size of the edit, so a rewrite is compared without its order.
  const isRewrite = Math.abs(after.length - before.length) > longestEdit;
  const parts = !isRewrite && diffArrays(before, after, { maxEditLength: longestEdit });
  if (!parts) {
    return { added: surplus(after, before, String), removed: surplus(before, after, String) };
  }
  return {
    added: parts.flatMap((part) => (part.added ? part.value : [])),
    removed: parts.flatMap((part) => (part.removed ? part.value : [])),
  };
}

/** The items that are left once each earlier one has cancelled one with the same key. */
export function surplus<Item>(
  items: readonly Item[],
  earlier: readonly Item[],
  keyOf: (item: Item) => string,
): Item[] {
  const counts = new Map<string, number>();
  for (const key of earlier.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const left = counts.get(keyOf(item)) ?? 0;
    counts.set(keyOf(item), left - 1);
    return left <= 0;
  });
}
