import { hosts } from "../hosts/registry.ts";
import { readGitState } from "../origin/git-state.ts";
import { readRefFiles } from "../origin/ref-files.ts";
import { Excerpt } from "../protocol/excerpt.ts";
import type { SessionRequest } from "../protocol/request.ts";
import { ChangeTracker } from "../workspace/change-tracker.ts";
import { snapshot } from "../workspace/snapshot.ts";
import { startBridge } from "./bridge.ts";
import { cliTurns } from "./cli-turns.ts";
import { placeGuidance } from "./guidance.ts";
import { Recorder } from "./recorder.ts";
import type { Room } from "./room.ts";
import { scriptedTurns } from "./scripted-turns.ts";
import { sendState } from "./state.ts";
import { runVerifier } from "./verifier.ts";
import { watchPrograms } from "./watch.ts";

/** Plays one request, and gives the final reply. Undefined when the room stopped first. */
export type PlayTurn = (request: string, turn: number) => Promise<string | undefined>;

export async function runSession(room: Room, request: SessionRequest): Promise<void> {
  const { agent, stage, guidance } = request;
  const host = hosts[agent.host];
  const workspace = room.workspace.path;
  const recorder = new Recorder(room, guidance);

  await room.layStage();
  const fixture = snapshot(workspace);
  const remote = await room.startRemote(room.emit);
  const needsBridge = host.cli !== undefined || stage.network.length > 0;
  const bridge = needsBridge
    ? await startBridge(room, () => recorder.admitModelRequest())
    : undefined;
  await remote.seedWith(() => room.setUp());
  const placed = await placeGuidance(room, host, guidance);
  const playTurn =
    host.cli && bridge
      ? await cliTurns(room, recorder, host.cli, bridge, { ...request, ...placed })
      : scriptedTurns(room, recorder, request.steps ?? []);
  if (stage.watch.length > 0) await watchPrograms(room, recorder);

  const tracker = await ChangeTracker.start(workspace, room.privateDir);
  const startRefs = readRefFiles(workspace);
  await room.underLimits(async () => {
    recorder.start(tracker);
    for (const [index, turn] of stage.turns.entries()) {
      if (room.ending) return;
      const text = index === 0 && guidance.request ? `${turn}\n\n${guidance.request}` : turn;
      room.emit({ type: "request", text });
      const reply = await playTurn(text, index + 1);
      recorder.scan();
      if (reply !== undefined) room.emit({ type: "turn-end", reply });
    }
  });
  recorder.scan();

  const github = await remote.finish();
  const git = await readGitState({
    workspace,
    start: startRefs,
    githubCommits: remote.githubCommits(),
    run: (program, args) => outputOf(room, [program, ...args]),
  });
  const state = await sendState(room, { fixture, tracker, transcripts: host.cli?.transcripts });
  const ending = room.ending ?? { end: "finished" };
  const guidanceChanged = placed.changedFiles();
  const verifier = await runVerifier(room);
  room.channel.report({
    type: "outcome",
    outcome: { ...ending, collected: true, ...state, guidanceChanged, git, github, verifier },
  });
}

const gitDeadlineMs = 30_000;

async function outputOf(room: Room, argv: string[]): Promise<string> {
  const [stdout, stderr] = [new Excerpt(4 * 1024 * 1024), new Excerpt(1000)];
  const exitCode = await room.processes.run({
    argv,
    cwd: "/",
    deadlineMs: gitDeadlineMs,
    env: { PATH: process.env.PATH },
    onStdout: (text) => stdout.add(text),
    onStderr: (text) => stderr.add(text),
  });
  if (exitCode !== 0) throw new Error(stderr.text || "Reading the repository took too long.");
  if (stdout.fields.cut) throw new Error("The repository's history is too long to read.");
  return stdout.text;
}
