import { readFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { type CommandJob, routes } from "../protocol/channel.ts";
import { Excerpt } from "../protocol/excerpt.ts";
import { evidenceLimits, evidenceMembers } from "../protocol/members.ts";
import type { Outcome } from "../protocol/outcome.ts";
import { Folder } from "../workspace/folder.ts";
import { readStart, snapshot } from "../workspace/snapshot.ts";
import { startBridge } from "./bridge.ts";
import { bashScript } from "./processes.ts";
import type { Room } from "./room.ts";

/** Runs a check's command on the workspace that a session left. */
export async function runCommand(room: Room, job: CommandJob): Promise<void> {
  await room.layStage();
  if (room.stage.network.length > 0) await startBridge(room, () => false);
  await repeatSetup(room);
  const evidence = await restore(room, job.revert);
  for (const { path, tree } of job.overlays) {
    if (isAbsolute(path)) await room.lay(tree, room.folderAt(path));
    else await room.lay(tree, room.workspace, (name) => join(path, name));
  }

  const [stdout, stderr] = [new Excerpt(evidenceLimits.result), new Excerpt(evidenceLimits.result)];
  const exitCode = await room.underLimits(() =>
    room.run({
      argv: bashScript(job.command),
      env: { SWEEPYARD_EVIDENCE: evidence, ...job.env },
      onStdout: (text) => stdout.add(text),
      onStderr: (text) => stderr.add(text),
    }),
  );
  // Neither is the fault of the code under test, so neither may read as its failure.
  if (room.ending?.end === "host-failed" || room.ending?.end === "stopped") {
    throw new Error(room.ending.detail ?? "The command was stopped.");
  }
  const files = job.collect.flatMap((path) => {
    const file = isAbsolute(path) ? room.pathOf(path) : join(room.workspace.path, path);
    const content = readStart(file, evidenceLimits.result);
    return content ? [[path, content.toString()]] : [];
  });
  room.channel.report({
    type: "result",
    result: {
      exitCode: room.ending ? null : exitCode,
      timedOut: room.ending?.end === "timeout",
      stdout: stdout.text,
      stderr: stderr.text,
      files: Object.fromEntries(files),
    },
  });
}

/** For what it does outside the workspace. The evidence has what it did inside. */
async function repeatSetup(room: Room): Promise<void> {
  if (!room.stage.setup) return room.setUp();
  const fixture = snapshot(room.workspace.path);
  await room.startRemote(() => {});
  await room.setUp();
  if (room.ending) throw new Error(room.ending.detail ?? "The set-up was stopped.");
  for (const path of snapshot(room.workspace.path).keys()) {
    if (!fixture.has(path)) room.workspace.remove(path);
  }
}

/** Gives the folder that holds the unpacked evidence. */
async function restore(room: Room, revert: string[]): Promise<string> {
  const { workspace, channel } = room;
  const evidence = new Folder(join(room.sharedDir, "evidence"));
  await evidence.unpack(await channel.get(routes.evidence));
  const outcome: Outcome = JSON.parse(
    readFileSync(join(evidence.path, evidenceMembers.outcome), "utf8"),
  );
  const layMembers = async (prefix: string, wanted: (path: string) => boolean) =>
    workspace.unpack(await channel.get(routes.evidence), (name) => {
      const path = name.slice(prefix.length);
      return name.startsWith(prefix) && wanted(path) ? path : undefined;
    });

  for (const path of outcome.removed) workspace.remove(path);
  await layMembers(evidenceMembers.workspace, () => true);

  const isReverted = (path: string) => revert.some((root) => `${path}/`.startsWith(`${root}/`));
  if (revert.length > 0) {
    for (const { path } of outcome.changes) if (isReverted(path)) workspace.remove(path);
    await layMembers(evidenceMembers.before, isReverted);
  }
  return evidence.path;
}
