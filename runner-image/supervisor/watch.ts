import { once } from "node:events";
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { basename, join } from "node:path";
import { stringOf } from "../hosts/fields.ts";
import { Excerpt } from "../protocol/excerpt.ts";
import { lineReader, parseLine } from "../protocol/lines.ts";
import { evidenceLimits } from "../protocol/members.ts";
import { shellWord } from "../protocol/shell-word.ts";
import type { Recorder } from "./recorder.ts";
import type { Room } from "./room.ts";

/** A shim sends `argv` before its program starts, and the rest after. Each waits for an answer. */
export interface ShimMessage {
  argv?: string[];
  exitCode?: number | null;
  output?: string;
  cut?: boolean;
}

/** Puts a shim for each watched program first on the agent's PATH. */
export async function watchPrograms(room: Room, recorder: Recorder): Promise<void> {
  const shims = join(room.sharedDir, "bin");
  const socketPath = join(room.sharedDir, "watch.sock");
  const shim = [...room.node, join(room.runnerDir, "watch.cjs"), socketPath].map(shellWord);
  // NODE_OPTIONS is meant for the program, and could break the shim.
  const script = `#!/bin/sh
SWEEPYARD_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= exec ${shim.join(" ")} "$0" "$@"
`;
  mkdirSync(shims);
  for (const program of room.stage.watch) {
    writeFileSync(join(shims, basename(program)), script, { mode: 0o755 });
  }
  room.env.PATH = `${shims}:${room.env.PATH}`;

  const server = createServer((socket) => recordRun(socket, room, recorder));
  await once(server.listen(socketPath), "listening");
  chmodSync(socketPath, 0o666);
}

function recordRun(socket: Socket, room: Room, recorder: Recorder): void {
  let argv: string[] | undefined;
  function finish({ exitCode, output, cut }: ShimMessage) {
    if (!argv) return;
    room.emit({
      type: "program-run",
      argv,
      exitCode: Number.isSafeInteger(exitCode) ? Number(exitCode) : null,
      output: new Excerpt(2 * evidenceLimits.output).add(stringOf(output)).text,
      cut: cut === true || undefined,
    });
    argv = undefined;
    recorder.scan();
  }
  function receive(line: string) {
    const message: ShimMessage = Object(parseLine(line));
    if (Array.isArray(message.argv)) {
      argv = message.argv.map(stringOf);
      recorder.scan();
    } else {
      finish(message);
    }
    socket.write("\n");
  }
  const drop = () => socket.destroy();
  socket.setEncoding("utf8").on("data", lineReader(evidenceLimits.line, receive, drop));
  socket.on("error", drop).on("close", () => finish({}));
}
