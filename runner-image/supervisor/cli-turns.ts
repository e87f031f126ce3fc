import { join } from "node:path";
import type { Cli, CliContext } from "../hosts/host.ts";
import { startMocks } from "../mocks/start.ts";
import { runnerPrefix } from "../protocol/channel.ts";
import { Excerpt } from "../protocol/excerpt.ts";
import { lineReader, parseLine } from "../protocol/lines.ts";
import { evidenceLimits } from "../protocol/members.ts";
import type { Guidance } from "../protocol/request.ts";
import type { Bridge } from "./bridge.ts";
import type { Recorder } from "./recorder.ts";
import type { Room } from "./room.ts";
import type { PlayTurn } from "./session.ts";

/** Runs the host's CLI once for each turn, resuming its session after the first. */
export async function cliTurns(
  room: Room,
  recorder: Recorder,
  cli: Cli,
  bridge: Bridge,
  settings: Pick<CliContext, "agent" | "stage" | "guidance" | "pluginDirs">,
): Promise<PlayTurn> {
  const { stage, guidance } = settings;
  const context: CliContext = {
    ...settings,
    bridgeUrl: bridge.url,
    system: [stage.system, guidance.system].filter(Boolean).join("\n\n"),
    mcpUrls: await serveMocks(room, guidance, bridge),
  };
  const { files, env } = cli.configure(context, (path) => room.home.read(path));
  for (const [path, content] of Object.entries(files)) room.home.write(path, content);
  let sessionId: string | undefined;
  const historyDir = cli.historyDir?.(room.workspace.path);
  if (stage.history && historyDir) {
    await room.lay(stage.history, room.home, (name) => join(historyDir, name));
    sessionId = join(room.home.path, historyDir, "history.jsonl");
  }

  return async (request, turn) => {
    const read = cli.reader(turn);
    const stderr = new Excerpt(2000);
    const state: { reply: string; ended: boolean; error?: string } = { reply: "", ended: false };

    const readLine = (line: string) => {
      for (const reading of read(parseLine(line))) {
        if (reading.type === "session") {
          sessionId = reading.id;
        } else if (reading.type === "end") {
          Object.assign(state, { ended: true, error: reading.error });
          state.reply = reading.reply ?? state.reply;
        } else {
          if (reading.type === "message") state.reply = reading.text;
          recorder.record(reading);
        }
      }
    };
    const dropLine = () => room.channel.report({ type: "cut", member: "events" });
    const readText = lineReader(evidenceLimits.line, readLine, dropLine);

    const exitCode = await room.run({
      argv: [`${runnerPrefix}/bin/${cli.program}`, ...cli.args(context, sessionId)],
      env,
      input: request,
      onStdout(text) {
        room.channel.raw("stream", text);
        readText(text);
      },
      onStderr(text) {
        room.channel.raw("stderr", text);
        stderr.add(text);
      },
    });
    room.checkLimits();
    if (state.error !== undefined || !state.ended) {
      const exit = `${cli.program} exited with ${exitCode ?? "a signal"}: ${stderr.text.trim()}`;
      room.stop({ end: "host-failed", detail: state.error?.slice(0, 2000) || exit });
    }
    return room.ending ? undefined : state.reply;
  };
}

async function serveMocks(
  room: Room,
  guidance: Guidance,
  bridge: Bridge,
): Promise<Record<string, string>> {
  if (!room.stage.mocks) return {};
  const { urls } = await startMocks(room.stage.mocks, {
    plugins: guidance.plugins.map(({ name }) => name),
    modelUrl: bridge.privateUrl,
    onCall(call) {
      room.emit(call);
      if (call.verdict === "abort") room.stop({ end: "finished", detail: call.output });
      if (call.verdict === "fault") room.stop({ end: "host-failed", detail: call.output });
    },
  });
  return urls;
}
