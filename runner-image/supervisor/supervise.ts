import { Channel } from "./channel.ts";
import { runCommand } from "./command.ts";
import { Room } from "./room.ts";
import { runSession } from "./session.ts";

/** Does the one job that the worker sends, and exits when the channel closes. */
export function supervise(): void {
  let room: Room | undefined;

  function leave(): never {
    try {
      room?.close();
    } finally {
      process.exit();
    }
  }

  const channel = new Channel(leave);

  function fail(error: unknown): void {
    channel.report({ type: "fault", detail: String(error) });
    channel.end();
  }
  process.on("uncaughtException", fail);

  channel.job
    .then(async (job) => {
      const { stage } = "session" in job ? job.session : job.command;
      // Outside a container, the argument names the folder that stands in for `/`.
      room = new Room(channel, stage, process.argv[2]);
      await ("session" in job ? runSession(room, job.session) : runCommand(room, job.command));
      channel.end();
    })
    .catch(fail);
}
