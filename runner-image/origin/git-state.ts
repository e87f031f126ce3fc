import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Commit, GitState, RefChange } from "../protocol/git.ts";
import { hashesIn, type RefFiles, readRefFiles } from "./ref-files.ts";

export interface GitStateOptions {
  workspace: string;
  /** What `readRefFiles` gave just before the first turn. */
  start: RefFiles | undefined;
  /** The commits that GitHub made in merging, which the agent may have pulled. */
  githubCommits: string[];
  /** Runs a program as the agent's user. Gives its standard output, and rejects if it fails. */
  run(command: string, args: string[]): Promise<string>;
}

const noRepository: RefFiles = { branch: null, head: null, refs: new Map(), history: new Set() };

/** Call it once the agent has stopped. Undefined when there never was a repository. */
export async function readGitState(options: GitStateOptions): Promise<GitState | undefined> {
  const end = readRefFiles(options.workspace);
  if (!end && !options.start) return undefined;
  const start = options.start ?? noRepository;
  const state = {
    startBranch: start.branch,
    branch: end?.branch ?? null,
    head: end?.head ?? null,
    refs: [],
    commits: [],
  };
  if (!end) return { ...state, unreadable: "The session removed the repository." };
  try {
    const commits = await commitsMade(start, end, options);
    return { ...state, refs: refChanges(start, end), commits };
  } catch (error) {
    return { ...state, unreadable: String(error).slice(0, 500) };
  }
}

function refChanges(start: RefFiles, end: RefFiles): RefChange[] {
  // A deleted branch takes its reflog with it, but the head's reflog still names it.
  const visited = [...end.history]
    .filter((line) => !start.history.has(line))
    .flatMap((line) => /\tcheckout: moving from (?![0-9a-f]{40} )(\S+) to /.exec(line)?.[1] ?? [])
    .map((branch) => `refs/heads/${branch}`);
  return [...new Set([...start.refs.keys(), ...end.refs.keys(), ...visited])]
    .filter((ref) => !ref.startsWith("refs/remotes/"))
    .sort()
    .map((ref) => ({ ref, from: start.refs.get(ref) ?? null, to: end.refs.get(ref) ?? null }))
    .filter(({ from, to }) => from === null || from !== to);
}

const tips = ({ refs, head }: RefFiles) => [...refs.values(), ...(head ? [head] : [])];
const everSeen = (files: RefFiles) =>
  new Set([...tips(files), ...[...files.history].flatMap(hashesIn)]);

async function commitsMade(
  start: RefFiles,
  end: RefFiles,
  options: GitStateOptions,
): Promise<Commit[]> {
  const known = everSeen(start);
  const fresh = [...everSeen(end)].filter((hash) => !known.has(hash));
  if (fresh.length === 0) return [];

  const view = emptyRepository();
  // Only the objects are the agent's: its configuration, hooks, grafts and replacements are not read.
  const git = (...args: string[]) =>
    options.run("env", [
      "-i",
      `PATH=${process.env.PATH}`,
      "GIT_CONFIG_NOSYSTEM=1",
      `GIT_DIR=${view}`,
      `GIT_OBJECT_DIRECTORY=${join(options.workspace, ".git/objects")}`,
      ...["git", "-c", "core.commitGraph=false", ...args],
    ]);
  const beyondStart = (hashes: string[]) => ["--ignore-missing", ...hashes, "--not", ...known];
  try {
    const [log, kept] = await Promise.all([
      git("log", ...logFormat, ...beyondStart(fresh)),
      git("rev-list", ...beyondStart(tips(end))),
    ]);
    return parseLog(log, new Set(kept.split("\n"))).filter(
      ({ hash }) => !options.githubCommits.includes(hash),
    );
  } finally {
    rmSync(view, { recursive: true, force: true });
  }
}

function emptyRepository(): string {
  const folder = mkdtempSync(join(tmpdir(), "git-view-"));
  mkdirSync(join(folder, "refs"));
  writeFileSync(join(folder, "HEAD"), "ref: refs/heads/none\n");
  for (const path of ["", "refs", "HEAD"]) chmodSync(join(folder, path), 0o755);
  return folder;
}

const logFormat = [
  "-z",
  "--date-order",
  "--reverse",
  "--name-only",
  "--no-renames",
  "--format=%x00%H %P%x00%B",
];

/** Neither a message nor a path can hold a NUL, so no message can pass for another commit. */
function parseLog(log: string, kept: Set<string>): Commit[] {
  const records = log.matchAll(/\0([0-9a-f]{40}) ([0-9a-f ]*)\0([^\0]*)\0\n?((?:[^\0]+\0)*)/g);
  return [...records].map(([, hash = "", parents = "", message = "", paths = ""]) => {
    const [subject = "", ...body] = message.split("\n");
    return {
      hash,
      subject,
      body: body.join("\n").trim(),
      paths: paths.split("\0").filter(Boolean),
      parents: parents.split(" ").filter(Boolean),
      kept: kept.has(hash),
    };
  });
}
