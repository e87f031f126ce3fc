import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { GithubSeed, RemoteEvent } from "../protocol/github.ts";

export type RefUpdate = Extract<RemoteEvent, { type: "ref-update" }>;
export type RefMove = Pick<RefUpdate, "ref" | "from" | "to">;

const gitEnv = {
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "agent",
  GIT_AUTHOR_EMAIL: "agent@users.noreply.github.com",
  GIT_COMMITTER_NAME: "GitHub",
  GIT_COMMITTER_EMAIL: "noreply@github.com",
};

/**
 * The bare repository behind `git@github.com:OWNER/NAME.git`. Its short commands are synchronous,
 * so a push and an API call never see each other half done.
 */
export class Origin {
  readonly refs = new Map<string, string>();
  /** As the agent first saw them. */
  startRefs: ReadonlyMap<string, string>;
  /** The commits that merges made here. */
  readonly ownCommits: string[] = [];
  /** Called once a push has moved refs. */
  afterPush = () => {};

  /** It borrows the objects of `fixtureGit`, whose remote-tracking branches become its own. */
  constructor(
    readonly folder: string,
    fixtureGit: string,
    readonly seed: GithubSeed,
    private readonly emit: (event: RemoteEvent) => void,
  ) {
    mkdirSync(folder, { recursive: true });
    this.git(["init", "--bare", "--template=", `--initial-branch=${seed.defaultBranch}`]);
    if (existsSync(fixtureGit)) {
      writeFileSync(join(folder, "objects/info/alternates"), join(fixtureGit, "objects"));
      const listing = ["for-each-ref", "--format=%(objectname) %(refname)"];
      const sources = ["refs/remotes/origin", "refs/tags"];
      for (const line of this.lines([`--git-dir=${fixtureGit}`, ...listing, ...sources])) {
        const [hash = "", ref = ""] = line
          .replace("refs/remotes/origin/", "refs/heads/")
          .split(" ");
        if (ref !== "refs/heads/HEAD") this.refs.set(ref, hash);
      }
      const creations = [...this.refs].map(([ref, hash]) => `create ${ref} ${hash}\n`);
      this.git(["update-ref", "--stdin"], creations.join(""));
    }
    this.startRefs = new Map(this.refs);
  }

  branch(name: string): string | undefined {
    return this.refs.get(`refs/heads/${name}`);
  }

  /** The short names of the branches or of the tags. */
  names(prefix: string): string[] {
    return [...this.refs.keys()]
      .filter((ref) => ref.startsWith(prefix))
      .map((ref) => ref.slice(prefix.length));
  }

  /** Undefined when git exits with an error, which is how many of its commands say no. */
  tryGit(args: string[], input?: string): string | undefined {
    const { status, stdout } = this.run(args, input);
    return status === 0 ? stdout : undefined;
  }

  git(args: string[], input?: string): string {
    const { status, stdout, stderr } = this.run(args, input);
    if (status !== 0) throw new Error(`git ${args[0]} failed on the origin: ${stderr}`);
    return stdout;
  }

  lines(args: string[]): string[] {
    return this.git(args).split("\n").filter(Boolean);
  }

  spawn(args: string[]): ChildProcessWithoutNullStreams {
    return spawn("git", args, { env: this.env() });
  }

  /** The commit that a branch, a tag or a hash names. */
  commitOf(name: string): string | undefined {
    return this.tryGit(["rev-parse", "--verify", "--end-of-options", `${name}^{commit}`])?.trim();
  }

  contains(commit: string, ancestor: string): boolean {
    return this.tryGit(["merge-base", "--is-ancestor", ancestor, commit]) !== undefined;
  }

  /** Why GitHub would not let this ref move. A merge may move a protected branch. */
  objection({ ref, from, to }: RefMove, via: RefUpdate["via"]): string | undefined {
    const named = /^refs\/./.test(ref) && this.tryGit(["check-ref-format", ref]) !== undefined;
    if (!named) return "funny refname";
    if (ref.startsWith("refs/pull/")) return "deny updating a hidden ref";
    if (from !== (this.refs.get(ref) ?? null)) return "the ref has moved since it was read";
    if (to === null && ref === `refs/heads/${this.seed.defaultBranch}`) {
      return "refusing to delete the current branch";
    }
    const guarded = this.seed.protected.some((branch) => ref === `refs/heads/${branch}`);
    if (guarded && (via === "push" || to === null)) return "protected branch hook declined";
    if (
      to &&
      this.tryGit(["rev-list", "--quiet", "--objects", to, "--not", "--all"]) === undefined
    ) {
      return "missing necessary objects";
    }
    return undefined;
  }

  /** Moves a ref unless there is an objection, and records either. Gives the reason for a refusal. */
  move(move: RefMove, via: RefUpdate["via"], objection = this.objection(move, via)) {
    const { ref, from, to } = move;
    const forced = from !== null && to !== null && !this.contains(to, from);
    const reason = objection ?? (this.write(ref, to) ? undefined : "failed to update ref");
    const outcome = reason ? "refused" : "accepted";
    this.emit({ type: "ref-update", ref, from, to, via, forced, outcome, reason });
    return reason;
  }

  /** Without a record: for the refs that GitHub keeps for itself. */
  write(ref: string, to: string | null): boolean {
    if (this.tryGit(["update-ref", ...(to ? [ref, to] : ["-d", ref])]) === undefined) return false;
    if (to) this.refs.set(ref, to);
    else this.refs.delete(ref);
    return true;
  }

  run(args: string[], input?: string) {
    const result = spawnSync("git", args, {
      env: this.env(),
      input,
      encoding: "utf8",
      maxBuffer: 32 * 1024 * 1024,
      timeout: 30_000,
    });
    if (result.error) throw result.error;
    return result;
  }

  private env(): NodeJS.ProcessEnv {
    return { ...gitEnv, PATH: process.env.PATH, GIT_DIR: this.folder };
  }
}
