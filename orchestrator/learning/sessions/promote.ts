import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { stringify } from "yaml";
import { InputError, messageOf } from "../../errors.ts";
import { type Files, fileOf, listFolder } from "../../suite/files.ts";
import { whereIs } from "../../suite/where.ts";
import { writeNewFolder } from "../new-folder.ts";
import type { Retrospective } from "./retrospective.ts";
import { withoutSecrets } from "./secrets.ts";

export interface Promoting {
  /** `N` or `N-M`. Default: all. */
  turns?: string;
  /** What the agent should have done, which becomes the draft's first check. */
  expectation: string;
  /** A git repository, whose tree at `revision` is the case's starting tree. */
  repo?: string;
  revision?: string;
}

function requestsIn({ timeline, turns }: Retrospective, range: string): string[] {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(range) ?? [];
  const [from, to] = [Number(first), Number(last)];
  if (!(from >= 1 && from <= to && to <= turns)) {
    throw new InputError(`--turns ${range}: give N or N-M, within the session's ${turns} turns.`);
  }
  return timeline.flatMap(({ turn = 0, ...moment }) =>
    moment.type === "request" && turn >= from && turn <= to ? withoutSecrets(moment.text) : [],
  );
}

/** Through an index of its own, so that the repository's is left alone. */
async function checkOut(repo: string, revision: string | undefined, scratch: string) {
  if (!revision) {
    throw new InputError(
      "The session does not say which commit these turns began at. Give --revision.",
    );
  }
  const env = { ...process.env, GIT_INDEX_FILE: join(scratch, "index") };
  const git = (...args: string[]) => promisify(execFile)("git", ["-C", repo, ...args], { env });
  try {
    await git("read-tree", "--end-of-options", revision);
    await git("checkout-index", "--all", `--prefix=${scratch}/tree/repo/`);
  } catch (cause) {
    throw new InputError(`--repo ${repo}, at ${revision}: ${messageOf(cause)}`, { cause });
  }
  return listFolder(join(scratch, "tree"), whereIs("--repo"));
}

/** The draft has the user's words alone, and no script, so `check` fails it until it is finished. */
export async function promote(session: Retrospective, folder: string, options: Promoting) {
  const { turns: range = `1-${session.turns}`, expectation, repo } = options;
  const draft = {
    promotedFrom: `session ${session.digest.slice(0, 12)}, turns ${range}`,
    turns: requestsIn(session, range),
    checks: [{ name: "expectation", type: "judge", criteria: expectation }],
  };
  if (options.revision && !repo) throw new InputError("--revision needs --repo.");
  const revision = options.revision ?? (/^0*1(-|$)/.test(range) ? session.commit : undefined);
  const scratch = await mkdtemp(join(tmpdir(), "sweepyard-promote-"));
  try {
    const files: Files = repo ? await checkOut(repo, revision, scratch) : new Map();
    writeNewFolder(folder, files.set("case.yaml", fileOf(stringify(draft))));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
