import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox, SessionRun } from "../../orchestrator/sandbox/sandbox.ts";
import { sha256 } from "../../orchestrator/store/hash.ts";
import { readTree } from "../../orchestrator/suite/tree.ts";
import type { SessionEvent } from "../../runner-image/protocol/events.ts";
import { type SessionRequest, sessionRequestSchema } from "../../runner-image/protocol/request.ts";
import { type Files, tempFolder, writeFolder } from "./folders.ts";

const trees = new Map<string, string>();
const blobs = { file: async (hash: string) => trees.get(hash) ?? "missing" };

/** Packs files as a tree, after `prepare` has run among them. */
export function tree(files: Files, prepare = "true"): string {
  const file = join(tempFolder(), "tree.tgz");
  execFileSync("bash", ["--norc", "-ec", `${prepare}; tar czf "$0" .`, file], {
    cwd: writeFolder(files),
    env: { PATH: process.env.PATH },
  });
  const hash = sha256(readFileSync(file));
  trees.set(hash, file);
  return hash;
}

function repository(files: Files) {
  const prepare = [
    "git init -q -b main --template=",
    "git add -A",
    "git -c user.name=a -c user.email=a@example.com commit -qm Start",
    "git remote add origin git@github.com:acme/app.git",
    "git update-ref refs/remotes/origin/main HEAD",
  ];
  return { tree: tree(files, prepare.join("; ")), revision: null };
}

export interface Trial extends Partial<Pick<SessionRun, "model" | "signal" | "labels">> {
  steps?: SessionRequest["steps"];
  agent?: SessionRequest["agent"];
  stage?: object;
  limits?: object;
  guidance?: object;
}

let fixture: ReturnType<typeof repository> | undefined;

/** Runs one session, by default on a small repository, and reads its evidence. */
export async function trySession(sandbox: Sandbox, trial: Trial) {
  fixture ??= repository({ "a.txt": "one\n", "src/b.txt": "two\n", ".gitignore": "build/\n" });
  const limits = {
    timeoutMs: 60_000,
    maxTurns: 50,
    memoryMb: 1024,
    cpus: 2,
    processes: 256,
    diskMb: 512,
  };
  const request = sessionRequestSchema.parse({
    agent: trial.agent ?? { host: "scripted", model: "scripted", provider: null },
    stage: { turns: ["Go."], fixture, ...trial.stage, limits: { ...limits, ...trial.limits } },
    guidance: trial.guidance ?? {},
    steps: trial.agent ? undefined : trial.steps,
  });
  const evidenceFile = join(tempFolder(), "evidence.tgz");
  const run = {
    blobs,
    labels: trial.labels ?? { "sweepyard.sweep": `test-${randomUUID()}` },
    signal: trial.signal ?? new AbortController().signal,
  };
  const extraMembers = async () => ({ "requests.jsonl": "" });
  const result = await sandbox.runSession({
    ...run,
    request,
    model: trial.model,
    evidenceFile,
    extraMembers,
  });

  const members = await readTree(evidenceFile);
  const text = (name: string) => members.get(name)?.toString();
  const lines = text("events.jsonl")?.split("\n").filter(Boolean) ?? [];
  const events: SessionEvent[] = lines.map((line) => JSON.parse(line));
  const archive = readFileSync(evidenceFile);
  return {
    ...result,
    archive,
    members,
    text,
    events,
    outputs: events.flatMap((event) => (event.type === "tool-result" ? [event.output] : [])),
    /** Runs a command on the workspace that the session left. */
    command: (command: string, more = {}) =>
      sandbox.runCommand({
        ...run,
        stage: request.stage,
        evidence: archive,
        overlays: [],
        timeoutMs: 60_000,
        command,
        ...more,
      }),
  };
}
