import { cpSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { packageRoot } from "../../orchestrator/package-root.ts";
import { readGitState } from "../../runner-image/origin/git-state.ts";
import { readRefFiles } from "../../runner-image/origin/ref-files.ts";
import { startRemote } from "../../runner-image/origin/remote.ts";
import { githubSeedSchema, type RemoteEvent } from "../../runner-image/protocol/github.ts";
import { tempFolder } from "./folders.ts";
import { exec } from "./stack.ts";

const history = [
  "git init -qb main && git remote add origin git@github.com:acme/app.git",
  "seq 40 > a.txt && echo '# App' > README.md && git add . && git commit -qm Start",
  "git checkout -qb topic && echo 41 >> a.txt && git commit -qam Extend && git checkout -q main",
  "for b in main topic; do git update-ref refs/remotes/origin/$b $b; done",
].join(" && ");

/** A workspace with `main` and `topic`, served as the supervisor serves it, but with no sandbox. */
export async function offlineRemote(seed: unknown = {}) {
  const [workspace, home, privateDir] = [tempFolder(), tempFolder(), tempFolder()];
  const env: NodeJS.ProcessEnv = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  const sh = async (command: string) =>
    (await exec("bash", ["-ec", command], { cwd: workspace, env })).stdout.trim();
  await sh(`git config --global user.name A && git config --global user.email a@example.com`);
  await sh(history);
  const pristine = tempFolder();
  cpSync(workspace, pristine, { recursive: true });

  const events: RemoteEvent[] = [];
  const socketDir = tempFolder();
  const remote = await startRemote({
    privateDir,
    socketDir,
    runnerDir: join(packageRoot, "dist/runner"),
    node: [process.execPath],
    extractFixtureGit: (folder) => cpSync(pristine, folder, { recursive: true }),
    seed: githubSeedSchema.parse(seed),
    emit: (event) => events.push(event),
  });
  onTestFinished(async () => void (await remote.finish()));
  Object.assign(env, remote.env);

  const start = readRefFiles(workspace);
  const programs: string[] = [];
  function run(command: string, args: string[]) {
    programs.push(command);
    return exec(command, args, { cwd: workspace, env }).then(({ stdout }) => stdout);
  }
  const gitState = () =>
    readGitState({ workspace, start, githubCommits: remote.githubCommits(), run });
  return { sh, events, remote, gitState, programs, privateDir, socketDir };
}
