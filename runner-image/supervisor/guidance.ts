import { existsSync, lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Host } from "../hosts/host.ts";
import type { Guidance } from "../protocol/request.ts";
import type { Folder, Rename } from "../workspace/folder.ts";
import { fingerprint } from "../workspace/snapshot.ts";
import { shell } from "./processes.ts";
import type { Room } from "./room.ts";

export interface PlacedGuidance {
  pluginDirs: string[];
  /** The arm's files that are no longer as they were placed. */
  changedFiles(): string[];
}

/** Puts each part of an arm where the host looks for it. */
export async function placeGuidance(
  room: Room,
  host: Host,
  guidance: Guidance,
): Promise<PlacedGuidance> {
  const { home, workspace } = room;
  const placed = new Map<Folder, string[]>([
    [home, []],
    [workspace, []],
  ]);
  const note = (folder: Folder, paths: string[]) =>
    placed.set(folder, paths.concat(placed.get(folder) ?? []));
  const lay = async (tree: string, folder: Folder, rename?: Rename) =>
    note(folder, await room.lay(tree, folder, rename));

  if (guidance.home) await lay(guidance.home, home);
  if (guidance.workspace) await lay(guidance.workspace, workspace);
  if (guidance.instructions !== undefined) {
    const own = home.read(host.instructions);
    home.write(host.instructions, (own ? `${own}\n` : "") + guidance.instructions);
    note(home, [host.instructions]);
  }
  for (const { name, tree, scope } of guidance.skills) {
    const folder = scope === "home" ? home : workspace;
    await lay(tree, folder, (path) => join(host.skills[scope], name, path));
  }
  const pluginDirs: string[] = [];
  for (const { name, tree } of guidance.plugins) {
    const pluginDir = join(".plugins", name);
    await lay(tree, home, (path) => join(pluginDir, path));
    pluginDirs.push(join(home.path, pluginDir));
    if (host.plugins) continue;
    const skillDirs = (placed.get(home) ?? [])
      .filter((path) => path.startsWith(`${pluginDir}/`) && path.endsWith("/SKILL.md"))
      .map(dirname);
    await lay(tree, home, (path) => asSkill(host, skillDirs, join(pluginDir, path)));
  }
  await hideFromGit(room, placed.get(workspace) ?? []);

  const files = [...placed].flatMap(([folder, paths]) =>
    [...new Set(paths)].map((path) => {
      const file = join(folder.path, path);
      return { name: folder === home ? `~/${path}` : path, file, print: fingerprint(file) };
    }),
  );
  const changedFiles = () =>
    files.filter(({ file, print }) => fingerprint(file) !== print).map(({ name }) => name);
  return { pluginDirs, changedFiles };
}

function asSkill(host: Host, skillDirs: string[], path: string): string | undefined {
  const skillDir = skillDirs.find((folder) => path.startsWith(`${folder}/`));
  return skillDir && join(host.skills.home, path.slice(dirname(skillDir).length));
}

const skipTracked =
  "git ls-files -z | grep -zFxf <(cat <&3) | git update-index -z --skip-worktree --stdin";

/** An arm's file must not show in `git status`, or be swept into the agent's commit. */
async function hideFromGit(room: Room, paths: string[]): Promise<void> {
  const gitDir = join(room.workspace.path, ".git");
  if (paths.length === 0 || !existsSync(gitDir) || !lstatSync(gitDir).isDirectory()) return;
  const patterns = paths.map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&")}\n`);
  const exclude = ".git/info/exclude";
  room.workspace.write(exclude, `${room.workspace.read(exclude) ?? ""}\n${patterns.join("")}`);
  // An exclusion does nothing for a file that the repository tracks.
  const discard = () => {};
  const argv = [...shell, `exec 3<&0; ${skipTracked}`];
  await room.run({ argv, input: paths.join("\n"), onStdout: discard, onStderr: discard });
}
