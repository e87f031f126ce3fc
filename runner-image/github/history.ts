import type { Origin } from "../origin/origin.ts";
import { unsupported } from "./refusal.ts";
import type { Pull } from "./repository.ts";

const usageError = 129;

type Range = Pick<Pull, "baseCommit" | "headCommit">;

export interface CommitRecord {
  hash: string;
  parents: string[];
  author: { name: string; email: string; date: string };
  message: string;
}

export function readCommits(origin: Origin, revisions: string[]): CommitRecord[] {
  const log = origin.git(["log", "-z", "--format=%H%n%P%n%an%n%ae%n%aI%n%B", ...revisions]);
  return log
    .split("\0")
    .filter(Boolean)
    .map((record) => {
      const [hash = "", parents = "", name = "", email = "", date = "", ...message] =
        record.split("\n");
      return {
        hash,
        parents: parents.split(" ").filter(Boolean),
        author: { name, email, date },
        message: message.join("\n").trim(),
      };
    });
}

/** Oldest first. */
export function commitsOf(origin: Origin, { baseCommit, headCommit }: Range): CommitRecord[] {
  return readCommits(origin, ["--topo-order", "--reverse", `${baseCommit}..${headCommit}`]);
}

export function diffOf(origin: Origin, range: Range, flags: string[] = [], path?: string): string {
  const paths = path === undefined ? [] : [`:(literal)${path}`];
  return origin.git([
    "diff",
    ...flags,
    `${range.baseCommit}...${range.headCommit}`,
    "--",
    ...paths,
  ]);
}

/** One file's hunks, without the lines that name the file. */
export function patchOf(origin: Origin, range: Range, path: string): string {
  return /^@@.*/ms.exec(diffOf(origin, range, [], path))?.[0].trimEnd() ?? "";
}

export function filesOf(origin: Origin, range: Range) {
  const listing = diffOf(origin, range, ["-z", "--no-renames", "--raw", "--numstat"]);
  const letters = new Map(
    [...listing.matchAll(/ ([A-Z])\0([^\0]+)/g)].map(([, letter, path]) => [path, letter]),
  );
  const counts = listing.matchAll(/\0(\d+|-)\t(\d+|-)\t([^\0]+)/g);
  return [...counts].map(([, added, deleted, path = ""]) => ({
    path,
    additions: Number(added) || 0,
    deletions: Number(deleted) || 0,
    change: { A: "added", D: "deleted" }[letters.get(path) ?? ""] ?? "modified",
  }));
}

/** Undefined when the two conflict. */
export function mergedTree(origin: Origin, ours: string, theirs: string): string | undefined {
  const { status, stdout } = origin.run(["merge-tree", "--write-tree", ours, theirs]);
  if (status === usageError) unsupported("Merging with a git older than 2.38");
  return status === 0 ? stdout.trim() : undefined;
}
