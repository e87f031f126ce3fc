import { claudeToolCall } from "../hosts/claude-code.ts";
import type { ToolResult } from "../hosts/host.ts";
import { Excerpt } from "../protocol/excerpt.ts";
import type { Step } from "../protocol/request.ts";
import { shell } from "./processes.ts";
import type { Recorder } from "./recorder.ts";
import type { Room } from "./room.ts";
import type { PlayTurn } from "./session.ts";

type Result = Omit<ToolResult, "type" | "id">;

/** The write is made by the agent's user, so a link cannot lead it to a file of the supervisor's. */
const writeFile = 'mkdir -p -- "$(dirname -- "$0")" && cat > "$0"';

/** Each step counts as a model request, as it does when a real host plays it. */
export function scriptedTurns(room: Room, recorder: Recorder, steps: Step[]): PlayTurn {
  const remaining = [...steps];
  let calls = 0;

  async function execute(id: string, argv: string[], input?: string): Promise<Result> {
    const output = new Excerpt();
    const add = (text: string) => {
      output.add(text);
      if (!room.channel.hasRoomFor("stream")) return;
      room.channel.raw("stream", `${JSON.stringify({ id, output: text })}\n`);
    };
    const exitCode = await room.run({ argv, input, onStdout: add, onStderr: add });
    const outcome = exitCode === 0 ? "ok" : "error";
    return { outcome, exitCode: exitCode ?? undefined, ...output.fields };
  }

  async function call(
    tool: string,
    input: Record<string, unknown>,
    act?: (id: string) => Promise<Result>,
  ) {
    calls += 1;
    const id = `step-${calls}`;
    recorder.record(claudeToolCall(id, tool, input));
    const result = (await act?.(id)) ?? { outcome: "ok", output: "" };
    recorder.record({ type: "tool-result", id, ...result });
  }

  return async () => {
    for (let step = remaining.shift(); step; step = remaining.shift()) {
      if ("skill" in step && !recorder.skills.includes(step.skill)) continue;
      if (!recorder.admitModelRequest()) return undefined;
      if ("say" in step) {
        recorder.record({ type: "message", text: step.say });
        return step.say;
      }
      if ("run" in step) {
        const command = step.run;
        await call("Bash", { command }, (id) => execute(id, [...shell, command]));
      } else if ("write" in step) {
        const { write, content } = step;
        const argv = [...shell, writeFile, write];
        await call("Write", { file_path: write, content }, (id) => execute(id, argv, content));
      } else if ("skill" in step) {
        await call("Skill", { skill: step.skill });
      } else {
        await call(step.tool, step.input);
      }
    }
    return room.ending ? undefined : "";
  };
}
