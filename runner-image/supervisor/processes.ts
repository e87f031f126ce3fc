import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

export interface Launch {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
  /** After this long, all of the agent's processes are killed. */
  deadlineMs?: number;
  onStdout(text: string): void;
  onStderr(text: string): void;
}

/** How long output is awaited after an exit, since a background process may keep the pipe open. */
const lingerMs = 1000;

/** With a socket for its input, bash takes itself for a remote shell and would read .bashrc. */
export const shell = ["/bin/bash", "--norc", "-c"];

/** Node's pipes are sockets, which `> /dev/stderr` cannot open, so real pipes stand between. */
export function bashScript(script: string): string[] {
  return [...shell, 'exec > >(exec cat) 2> >(exec cat >&2); exec "$BASH" --norc -c "$0"', script];
}

/** All that runs as the agent. */
export class Processes {
  private readonly groups = new Set<number>();

  /** Without `user` there is no container, and the agent is known only by its process groups. */
  constructor(private readonly user: { uid: number; gid: number } | undefined) {}

  /** Gives the exit code, or null when a signal ended it. */
  run(launch: Launch): Promise<number | null> {
    const child = this.spawn(launch);
    return new Promise((resolve, reject) => {
      const deadline = launch.deadlineMs && setTimeout(() => this.signalAll(), launch.deadlineMs);
      let linger: NodeJS.Timeout | undefined;
      let finished = false;
      const finish = (exitCode: number | null) => {
        finished = true;
        clearTimeout(linger);
        clearTimeout(deadline);
        if (child.pid && !signal(-child.pid, 0)) this.groups.delete(child.pid);
        resolve(exitCode);
      };
      child.on("error", reject).on("close", finish);
      child.on("exit", (exitCode) => {
        // An immediate runs after the pipes are polled, and a timer runs before.
        linger = setTimeout(() => setImmediate(finish, exitCode), lingerMs);
      });
      child.stdout.setEncoding("utf8").on("data", (text) => finished || launch.onStdout(text));
      child.stderr.setEncoding("utf8").on("data", (text) => finished || launch.onStderr(text));
      child.stdin.on("error", () => {}).end(launch.input);
    });
  }

  /** Returns once none is left to touch a file. */
  async killAll(): Promise<void> {
    while (this.signalAll()) await new Promise((resolve) => setTimeout(resolve, 2));
  }

  /** Says whether any was still alive. */
  signalAll(): boolean {
    if (!this.user) {
      for (const group of this.groups) signal(-group, "SIGKILL");
      this.groups.clear();
      return false;
    }
    // All are stopped first, or a fork bomb would refill each slot that a kill frees.
    const stopped = new Set<number>();
    for (let size = -1; size < stopped.size; ) {
      size = stopped.size;
      for (const pid of processesOf(this.user.uid)) {
        signal(pid, "SIGSTOP");
        stopped.add(pid);
      }
    }
    for (const pid of stopped) signal(pid, "SIGKILL");
    return stopped.size > 0;
  }

  private spawn({ argv, cwd, env }: Launch): ChildProcessWithoutNullStreams {
    const [program = "", ...args] = argv;
    if (!this.user) {
      const child = spawn(program, args, { cwd, env, detached: true });
      if (child.pid) this.groups.add(child.pid);
      return child;
    }
    // A child inherits the score, so the kernel picks the agent when memory runs out.
    writeFileSync("/proc/self/oom_score_adj", "1000");
    try {
      const { uid, gid } = this.user;
      return spawn(program, args, { cwd, env, detached: true, uid, gid });
    } finally {
      writeFileSync("/proc/self/oom_score_adj", "0");
    }
  }
}

/** The living ones. Root can take any user's id, so for root that is all but the supervisor. */
function processesOf(uid: number): number[] {
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 1 && pid !== process.pid)
    .filter((pid) => {
      try {
        const status = readFileSync(`/proc/${pid}/status`, "utf8");
        const isDead = status.includes("\nState:\tZ") && status.includes("\nThreads:\t1\n");
        return !isDead && (uid === 0 || status.includes(`\nUid:\t${uid}\t`));
      } catch {
        return false;
      }
    });
}

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}
