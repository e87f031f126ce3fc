import { expect, test } from "vitest";
import { Player } from "./player.ts";

const codex = { host: "codex", model: "m", provider: "openai" };
const tools = [{ name: "exec_command" }];

test("a command that Codex hands back unfinished is awaited before the next step", () => {
  const player = new Player([{ run: "sleep 20" }, { say: "Done now." }], codex);
  const after = (output) => player.next({ tools, input: [{ output }] }).move;
  expect(after(undefined)).toMatchObject({ tool: "exec_command" });
  expect(after("Process running with session ID 7")).toMatchObject({
    tool: "write_stdin",
    input: { session_id: 7 },
  });
  expect(after("Process exited with code 0")).toEqual({ text: "Done now." });
});

test("a side request, which has no tools, takes no step", () => {
  const player = new Player([{ say: "The reply." }], codex);
  expect(player.next({}).move).not.toEqual({ text: "The reply." });
  expect(player.next({ tools }).move).toEqual({ text: "The reply." });
});
