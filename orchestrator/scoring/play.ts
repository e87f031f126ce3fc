import { randomUUID } from "node:crypto";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { guidanceFor, sessionFor } from "../plan/session-for.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { Blobs } from "../store/blobs.ts";
import type { Arm, Case, Script, Suite } from "../suite/suite.ts";
import { parseEvidence, type StoredEvidence } from "./read-evidence.ts";

export interface Player {
  sandbox: Sandbox;
  blobs: Blobs;
  /** Holds each session's evidence until it has been read. */
  folder: string;
  labels: Record<string, string>;
  signal: AbortSignal;
}

const model = { name: "scripted", host: "scripted", model: "scripted", provider: null } as const;

/** The arm with the most skills, so that a script can load them, or tamper with its guidance. */
export function fullestArm({ arms }: Suite, task: Case): Arm | undefined {
  const fullness = (arm: Arm): number => {
    const { skills, plugins, instructions } = guidanceFor(arm, task);
    return (
      skills.length + plugins.flatMap((plugin) => plugin.skills).length + (instructions ? 0.5 : 0)
    );
  };
  return arms
    .filter(({ name }) => task.arms?.includes(name) ?? true)
    .toSorted((a, b) => fullness(a) - fullness(b))
    .at(-1);
}

/** Plays one script through the scripted host. Nothing is stored. */
export async function playScript(
  { sandbox, folder, ...run }: Player,
  task: Case,
  arm: Arm,
  script: Script,
): Promise<StoredEvidence> {
  const cell = { number: 0, case: { ...task, scripts: [script] }, arm, model, rep: 1 };
  const { request } = sessionFor({ seed: 0, rehearse: false }, cell);
  const evidenceFile = join(folder, `${randomUUID()}.tar.gz`);
  await sandbox.runSession({ ...run, request, evidenceFile, extraMembers: async () => ({}) });
  const archive = await readFile(evidenceFile);
  await rm(evidenceFile);
  return parseEvidence(archive);
}
