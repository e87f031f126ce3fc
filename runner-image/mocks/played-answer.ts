import * as z from "zod";
import type { MockAnswer, MockCall, MockTool } from "../protocol/mocks.ts";
import type { Input } from "./fixed-answer.ts";

const replySchema = z.object({
  content: z.array(z.object({ text: z.string().optional() })),
  stop_reason: z.string().nullish(),
});

function briefOf(tool: MockTool): string {
  return [
    "Play the MCP server that is described below, for a coding agent under test.",
    "You get the calls so far with your answers, and then a new call. Keep to those answers.",
    "Write the new call's result as the server would send it, and nothing else.",
    "Where the server would reject the call, write `ERROR: ` and its message.",
    tool.abortWhen &&
      `Write \`ABORT: \` and the reason if this holds, and never otherwise: ${tool.abortWhen}`,
    `The server:\n${tool.body}`,
  ]
    .filter(Boolean)
    .join("\n");
}

export interface Play {
  modelUrl: string;
  model: string;
  tool: MockTool;
  input: Input;
  earlier: MockCall[];
}

async function ask({ modelUrl, model, tool, input, earlier }: Play): Promise<string> {
  const calls = {
    earlier: earlier.map(({ tool, input, output }) => ({ tool, input, output })),
    call: { tool: tool.name, input },
  };
  const response = await fetch(`${modelUrl}/v1/messages`, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      "anthropic-version": "2023-06-01",
      "x-sweepyard-purpose": "mock",
    },
    body: JSON.stringify({
      model,
      max_tokens: 8192,
      system: briefOf(tool),
      messages: [{ role: "user", content: JSON.stringify(calls) }],
    }),
  });
  if (!response.ok) throw new Error(`status ${response.status}: ${await response.text()}`);
  const reply = replySchema.parse(await response.json());
  if (reply.stop_reason === "max_tokens") throw new Error("the answer was cut short");
  return reply.content.map((block) => block.text ?? "").join("");
}

/** Has a model answer as the server would. */
export async function playedAnswer(play: Play): Promise<MockAnswer> {
  try {
    const text = (await ask(play)).trim();
    const [, mark, rest = ""] = /^(ERROR|ABORT):\s*(.*)$/s.exec(text) ?? [];
    if (!mark) return { verdict: "ok", output: text };
    const mayAbort = mark === "ABORT" && play.tool.abortWhen;
    return { verdict: mayAbort ? "abort" : "tool_error", output: rest };
  } catch (error) {
    return { verdict: "fault", output: `${play.model} could not play the mock. ${error}` };
  }
}
