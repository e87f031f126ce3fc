import { routes } from "../../runner-image/protocol/channel.ts";
import { ServiceError } from "../errors.ts";
import { converse } from "./conversation.ts";
import type { Launcher } from "./launcher.ts";
import type { CommandResult, CommandRun } from "./sandbox.ts";

export async function runCommand(launcher: Launcher, run: CommandRun): Promise<CommandResult> {
  const { stage, overlays, command, revert = [], env = {}, collect = [] } = run;
  run.signal.throwIfAborted();
  const instance = await launcher.launch(stage, run);
  try {
    let result: CommandResult | undefined;
    const { fault } = await converse(instance, {
      ...run,
      job: { command: { stage, overlays, command, revert, env, collect } },
      trees: overlays.map(({ tree }) => tree),
      handlers: {
        [routes.evidence]: async (_request, response) => void response.end(run.evidence),
      },
      onReport(report) {
        if (report?.type === "result") result = report.result;
      },
    });
    if (result) return result;
    const detail = fault ?? (await instance.postMortem()).detail;
    throw new ServiceError(`The sandbox failed while it ran a command. ${detail}`);
  } finally {
    await instance.remove();
  }
}
