import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { type Remote, startRemote } from "../origin/remote.ts";
import { agentUser, defaultWorkspace, routes, runnerPrefix } from "../protocol/channel.ts";
import type { EventBody } from "../protocol/events.ts";
import { Excerpt } from "../protocol/excerpt.ts";
import type { Outcome } from "../protocol/outcome.ts";
import type { Stage } from "../protocol/request.ts";
import { Folder, type Rename } from "../workspace/folder.ts";
import { walk } from "../workspace/snapshot.ts";
import type { Channel } from "./channel.ts";
import { DiskGauge, ranOutOfMemory } from "./limits.ts";
import { bashScript, type Launch, Processes } from "./processes.ts";

export type Ending = Pick<Outcome, "end" | "detail">;

const gaugeIntervalMs = 250;

const gitConfig = `[user]
name = agent
email = agent@users.noreply.github.com
[init]
defaultBranch = main
[gc]
auto = 0
[maintenance]
auto = false
`;

function workspacePath({ workdir = defaultWorkspace }: Stage): string {
  if (workdir !== "image") return workdir;
  return process.cwd() === "/" ? "/app" : process.cwd();
}

/** The place where a session or a command runs: its folders, its user and its limits. */
export class Room {
  readonly isolated: boolean;
  readonly home: Folder;
  readonly workspace: Folder;
  /** The agent can read this folder, and cannot write to it. */
  readonly sharedDir: string;
  readonly privateDir: string;
  readonly runnerDir = __dirname;
  /** Starts one of the runner's own scripts. */
  readonly node = [process.execPath];
  readonly processes: Processes;
  readonly env: NodeJS.ProcessEnv;
  /** The first reason to stop. */
  ending: Ending | undefined;
  private readonly user: { uid: number; gid: number } | undefined;
  private disk: DiskGauge | undefined;
  private sealed = false;

  constructor(
    readonly channel: Channel,
    readonly stage: Stage,
    private readonly root = "",
  ) {
    this.isolated = root === "";
    if (this.isolated) this.user = stage.root ? { uid: 0, gid: 0 } : agentUser;
    if (this.isolated) this.node.push(`--snapshot-blob=${runnerPrefix}/node.blob`);
    this.processes = new Processes(this.user);
    this.sharedDir = `${root}/run/sweepyard`;
    this.privateDir = `${this.sharedDir}/private`;
    mkdirSync(this.sharedDir, { recursive: true });
    mkdirSync(this.privateDir, { mode: 0o700 });
    mkdirSync(`${root}/tmp`, { recursive: true });
    this.home = this.folderAt(agentUser.home);
    this.workspace = this.folderAt(workspacePath(stage));
    this.env = {
      LANG: "C.UTF-8",
      ...process.env,
      HOME: this.home.path,
      USER: stage.root ? "root" : "agent",
      SHELL: "/bin/bash",
      ...(this.isolated
        ? this.enterContainer()
        : { TMPDIR: `${root}/tmp`, GIT_CONFIG_NOSYSTEM: "1" }),
      SWEEPYARD_ROOT: root,
      ...stage.env,
    };
    void channel.stopped.then((end) => this.stop({ end }));
  }

  /** Where a path of the container is in this room. */
  pathOf(path: string): string {
    return join(this.root, join("/", path));
  }

  /** A folder of the agent's. */
  folderAt(path: string): Folder {
    return new Folder(this.pathOf(path), this.user);
  }

  emit = (event: EventBody): void => this.channel.report({ type: "event", event });

  async lay(tree: string, folder: Folder, rename?: Rename): Promise<string[]> {
    return folder.unpack(await this.channel.get(routes.tree + tree), rename);
  }

  async layStage(): Promise<void> {
    if (this.stage.workdir && !this.stage.root) {
      walk(this.workspace.path, (path) => {
        this.workspace.own(path);
        return true;
      });
    }
    this.home.write(".gitconfig", gitConfig);
    await this.lay(this.stage.fixture.tree, this.workspace);
    for (const { path, tree } of this.stage.extras) await this.lay(tree, this.folderAt(path));
  }

  async startRemote(emit: (event: EventBody) => void): Promise<Remote> {
    const remote = await startRemote({
      privateDir: this.privateDir,
      socketDir: this.sharedDir,
      runnerDir: this.runnerDir,
      node: this.node,
      extractFixtureGit: async (into) => {
        const onlyGit = (name: string) => (name.startsWith(".git/") ? name : undefined);
        await this.lay(this.stage.fixture.tree, new Folder(into), onlyGit);
      },
      seed: this.stage.github,
      emit,
    });
    Object.assign(this.env, remote.env);
    return remote;
  }

  /** Stops the room when the set-up fails. What it starts in the background stays up. */
  async setUp(): Promise<void> {
    if (this.stage.setup) {
      const output = new Excerpt(2000);
      const add = (text: string) => output.add(text);
      const exitCode = await this.run({
        argv: bashScript(this.stage.setup),
        onStdout: add,
        onStderr: add,
      });
      if (this.isolated && ranOutOfMemory()) {
        this.stop({ end: "setup-failed", detail: "The set-up ran out of memory." });
      } else if (exitCode !== 0) {
        const detail = `The set-up exited with ${exitCode ?? "a signal"}: ${output.text.trim()}`;
        this.stop({ end: "setup-failed", detail });
      }
    }
    for (const { path, setupOnly } of this.stage.extras) {
      if (setupOnly) rmSync(this.pathOf(path), { recursive: true, force: true });
    }
  }

  /** Runs `work` on the agent's time and under its limits, and then kills all that it left. */
  async underLimits<Result>(work: () => Promise<Result>): Promise<Result> {
    const outside = this.workspace.path.startsWith(this.home.path) ? [] : [this.workspace.path];
    const folders = [this.home.path, `${this.root}/tmp`, `${this.root}/var/tmp`, ...outside];
    this.disk = new DiskGauge(folders, this.stage.limits.diskMb * 1024 * 1024);
    const gauge = setInterval(() => this.checkLimits(), gaugeIntervalMs);
    this.channel.report({ type: "started" });
    try {
      return await work();
    } finally {
      clearInterval(gauge);
      this.checkLimits();
      this.sealed = true;
      this.channel.report({ type: "ended" });
      await this.processes.killAll();
    }
  }

  checkLimits(): void {
    if (this.isolated && ranOutOfMemory()) this.stop({ end: "memory" });
    else if (this.disk?.isOver()) this.stop({ end: "disk" });
  }

  stop(ending: Ending): void {
    if (this.ending || this.sealed) return;
    this.ending = ending;
    this.processes.signalAll();
  }

  /** As the agent, in the workspace. Once the room has stopped, nothing more starts. */
  async run(launch: Omit<Launch, "cwd" | "env"> & Partial<Launch>): Promise<number | null> {
    if (this.ending) return null;
    try {
      return await this.processes.run({
        cwd: this.cwd,
        ...launch,
        env: { ...this.env, ...launch.env },
      });
    } catch (error) {
      this.stop({ end: "host-failed", detail: `${launch.argv[0]} did not start: ${error}` });
      return null;
    }
  }

  /** The agent may have removed its workspace, and nothing could start there. */
  get cwd(): string {
    return existsSync(`${this.workspace.path}/.`) ? this.workspace.path : this.pathOf("/");
  }

  /** A worker that was killed cannot clear up after a room that is only a folder. */
  close(): void {
    this.processes.signalAll();
    if (!this.isolated) rmSync(this.root, { recursive: true, force: true });
  }

  /** Gives the agent's PATH, and keeps for the supervisor one that the agent cannot write to. */
  private enterContainer(): { PATH: string } {
    // With networking disabled Docker leaves this file empty, and `localhost` would not resolve.
    if (readFileSync("/etc/hosts", "utf8") === "") {
      writeFileSync("/etc/hosts", "127.0.0.1 localhost\n");
    }
    if (this.stage.image && !readFileSync("/etc/passwd", "utf8").includes(`:x:${agentUser.uid}:`)) {
      const { uid, gid, home } = agentUser;
      appendFileSync("/etc/passwd", `agent:x:${uid}:${gid}::${home}:/bin/bash\n`);
    }
    if (this.stage.root) {
      // A process that has changed its user cannot be traced or opened through /proc, even by root.
      process.seteuid?.(1);
      process.seteuid?.(0);
    }
    const PATH = `${process.env.PATH}:${runnerPrefix}/bin`;
    process.env.PATH = `/usr/local/bin:/usr/bin:/bin:${runnerPrefix}/bin`;
    return { PATH };
  }
}
