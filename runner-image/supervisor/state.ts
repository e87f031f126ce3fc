import { once } from "node:events";
import { createReadStream, readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { type Pack, pack } from "tar-stream";
import { routes } from "../protocol/channel.ts";
import { evidenceLimits, evidenceMembers } from "../protocol/members.ts";
import type { Outcome } from "../protocol/outcome.ts";
import type { ChangeTracker } from "../workspace/change-tracker.ts";
import { patchOf } from "../workspace/patch.ts";
import { isSame, type Snapshot, snapshot } from "../workspace/snapshot.ts";
import type { Room } from "./room.ts";

interface StateSources {
  fixture: Snapshot;
  tracker: ChangeTracker;
  /** A folder in the home. */
  transcripts: string | undefined;
}

type Group = "workspace" | "before" | "transcript";

interface Member {
  path: string;
  stats: Stats;
  target(): string;
  content(): AsyncIterable<Buffer> | Iterable<Buffer>;
}

/** Sends the files of the evidence. The agent must be dead, so that none changes meanwhile. */
export async function sendState(
  room: Room,
  { fixture, tracker, transcripts }: StateSources,
): Promise<Pick<Outcome, "changes" | "removed" | "cut">> {
  const cut = new Set<string>();
  const final = snapshot(room.workspace.path, {
    onUnreadable: () => cut.add(evidenceMembers.workspace),
  });
  const changes = tracker.changes(final);
  const removed = [...fixture.keys()].filter((path) => !final.has(path));
  const patch = patchOf(changes, tracker, final);
  if (patch.cut) cut.add(evidenceMembers.diff);

  const transcriptDir = transcripts && join(room.home.path, transcripts);
  const groups: Record<Group, Member[]> = {
    workspace: onDisk(room.workspace.path, final).filter(
      ({ path, stats }) => !isSame(fixture.get(path), stats),
    ),
    before: changes.flatMap(({ path }) => {
      const original = tracker.originals.get(path);
      const target = () => Buffer.concat([...(original?.content() ?? [])]).toString();
      return original ? { path, ...original, target } : [];
    }),
    transcript: transcriptDir ? onDisk(transcriptDir, snapshot(transcriptDir)) : [],
  };
  if (!patch.text && Object.values(groups).every((members) => members.length === 0)) {
    return { changes, removed, cut: [...cut] };
  }

  const tar = pack();
  const upload = room.channel.post(routes.state).resume();
  const done = Promise.all([pipeline(tar, upload), once(upload, "response")]);
  tar.entry({ name: evidenceMembers.diff }, patch.text);
  for (const group of ["workspace", "before", "transcript"] as const) {
    if (!(await addGroup(tar, group, groups[group]))) cut.add(evidenceMembers[group]);
  }
  tar.finalize();
  await done;
  return { changes, removed, cut: [...cut] };
}

function onDisk(root: string, files: Snapshot): Member[] {
  return [...files].map(([path, stats]) => ({
    path,
    stats,
    target: () => readlinkSync(join(root, path)),
    content: () =>
      stats.size === 0 ? [] : createReadStream(join(root, path), { end: stats.size - 1 }),
  }));
}

/** Smallest first, so that one huge file cannot crowd out the rest. False when any is left out. */
async function addGroup(tar: Pack, group: Group, members: Member[]): Promise<boolean> {
  const sizeOf = ({ stats }: Member) => (stats.isFile() ? stats.size : 0);
  let room: number = evidenceLimits[group];
  for (const member of members.sort((a, b) => sizeOf(a) - sizeOf(b))) {
    const { stats } = member;
    const header = { name: evidenceMembers[group] + member.path, mode: stats.mode & 0o777 };
    room -= sizeOf(member);
    if (room < 0) return false;
    if (stats.isDirectory()) tar.entry({ ...header, type: "directory" });
    else if (stats.isSymbolicLink())
      tar.entry({ ...header, type: "symlink", linkname: member.target() });
    else await pipeline(member.content(), tar.entry({ ...header, size: stats.size }));
  }
  return true;
}
