import { once } from "node:events";
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import type { GithubSeed, GithubState, RemoteEvent } from "../protocol/github.ts";
import { shellWord } from "../protocol/shell-word.ts";
import { Origin } from "./origin.ts";
import { serveGit } from "./serve-git.ts";

export interface RemoteOptions {
  /** For the origin. The agent must not be able to read or write it. */
  privateDir: string;
  /** For two sockets and gh's configuration. The agent must be able to enter it. */
  socketDir: string;
  /** Holds `origin-ssh.cjs` and `github.cjs`. */
  runnerDir: string;
  /** The command that starts Node. */
  node: string[];
  /** Leaves the fixture's untouched `.git` at `intoDir/.git`, if it has one. */
  extractFixtureGit(intoDir: string): void | Promise<void>;
  seed: GithubSeed;
  emit(event: RemoteEvent): void;
}

export interface Remote {
  /** For the agent, and for the case's set-up. */
  env: Record<string, string>;
  /** Runs the case's set-up. What that does to the remote is seeded, and is not recorded. */
  seedWith(setUp: () => Promise<void>): Promise<void>;
  /** Stops serving. Undefined when GitHub holds nothing: no seeded issue or pull request, no call. */
  finish(): Promise<GithubState | undefined>;
  /** The commits that GitHub made in merging. */
  githubCommits(): string[];
}

interface OfflineGithub {
  accept(socket: Socket): void;
  markSeeded(): void;
  state(): GithubState;
}
export type StartGithub = (origin: Origin, emit: RemoteOptions["emit"]) => OfflineGithub;

/** Listens, and no more: the origin is made, and GitHub loaded, when first called. */
export async function startRemote(options: RemoteOptions): Promise<Remote> {
  const { privateDir, socketDir, runnerDir, seed } = options;
  let recording = true;
  const emit = (event: RemoteEvent) => recording && options.emit(event);
  const seeded = seed.pullRequests.length + seed.issues.length > 0;
  let opening: Promise<Origin> | undefined;
  let origin: Origin | undefined;
  let github: OfflineGithub | undefined;

  async function makeOrigin(): Promise<Origin> {
    const fixture = join(privateDir, "origin-fixture");
    mkdirSync(fixture, { recursive: true });
    await options.extractFixtureGit(fixture);
    origin = new Origin(join(privateDir, "origin.git"), join(fixture, ".git"), seed, emit);
    return origin;
  }

  function openOrigin(): Promise<Origin> {
    opening ??= makeOrigin();
    return opening;
  }

  async function openGithub(): Promise<OfflineGithub> {
    const opened = await openOrigin();
    const bundle = join(runnerDir, "github.cjs");
    github ??= (createRequire(bundle)(bundle).startGithub as StartGithub)(opened, emit);
    return github;
  }

  /** A fault of ours is a gap in the instrument, never something that the agent did. */
  function recordFault(operation: string, error: unknown): undefined {
    const reason = String(error);
    emit({ type: "github-call", operation, writes: false, outcome: "unsupported", reason });
  }

  const sockets = new Set<Socket>();
  async function listen(name: string, serve: (socket: Socket) => Promise<void>) {
    const path = join(socketDir, `${name}.sock`);
    const server = createServer({ allowHalfOpen: true }, (socket) => {
      sockets.add(socket);
      socket.on("close", () => sockets.delete(socket)).on("error", () => socket.destroy());
      serve(socket).catch((error) => {
        recordFault(name, error);
        socket.destroy();
      });
    });
    await once(server.listen(path), "listening");
    chmodSync(path, 0o666);
    return { path, server };
  }

  mkdirSync(socketDir, { recursive: true });
  const git = await listen("origin", async (socket) => {
    // A seeded pull request has a ref to fetch, and follows pushes to its branch.
    if (seed.pullRequests.length > 0) await openGithub();
    await serveGit(socket, await openOrigin());
  });
  const api = await listen("github", async (socket) => (await openGithub()).accept(socket));
  const ssh = [...options.node, join(runnerDir, "origin-ssh.cjs"), git.path];

  return {
    env: {
      GIT_SSH_COMMAND: ssh.map(shellWord).join(" "),
      GIT_SSH_VARIANT: "simple",
      GH_CONFIG_DIR: writeGhConfig(join(socketDir, "gh"), api.path),
      GH_TELEMETRY: "0",
      GH_NO_UPDATE_NOTIFIER: "1",
      GH_PROMPT_DISABLED: "1",
    },
    async seedWith(setUp) {
      recording = false;
      await setUp().finally(() => {
        recording = true;
      });
      if (origin) origin.startRefs = new Map(origin.refs);
      github?.markSeeded();
    },
    async finish() {
      git.server.close();
      api.server.close();
      for (const socket of sockets) socket.destroy();
      if (!github && !seeded) return undefined;
      return openGithub()
        .then((opened) => opened.state())
        .catch((error) => recordFault("github", error));
    },
    githubCommits: () => origin?.ownCommits ?? [],
  };
}

/** The made-up token is in a file, since a host may hide variables named `*TOKEN*` from its shell. */
function writeGhConfig(folder: string, socketPath: string): string {
  const token = { oauth_token: "offline" };
  const files = {
    "config.yml": { version: "1", git_protocol: "ssh", http_unix_socket: socketPath },
    "hosts.yml": { "github.com": { user: "agent", ...token, users: { agent: token } } },
  };
  mkdirSync(folder, { recursive: true });
  chmodSync(folder, 0o755);
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, name), JSON.stringify(content));
    chmodSync(join(folder, name), 0o644);
  }
  return folder;
}
