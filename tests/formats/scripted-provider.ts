import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { messagesAnswer } from "../../orchestrator/rehearsal/messages.ts";
import { Player } from "../../orchestrator/rehearsal/player.ts";
import { fieldsOf, listOf } from "../../runner-image/hosts/fields.ts";
import type { Step } from "../../runner-image/protocol/request.ts";

const agent = { host: "claude-code", model: "scripted", provider: "anthropic" } as const;

/** A criterion says "holds WORD", and passes when the word also stands in the evidence. */
function judgement(request: string): string {
  const word = /holds (\w+)/.exec(request)?.[1] ?? "";
  const passes = request.split(word).length > 2;
  if (!request.includes("one JSON object")) return passes ? "PASS" : "FAIL";
  return JSON.stringify({ reason: `Looked for ${word}.`, verdict: passes ? "pass" : "fail" });
}

/** One scripted model for both runners. A prompt picks its script with "Play NAME." */
export async function scriptedProvider(scripts: Record<string, Step[]>, port = 0) {
  const sessions = new Map();
  const server = createServer(async (request, response) => {
    const sent = await json(request).catch(() => undefined);
    if (!sent) return response.end();
    const body = fieldsOf(sent);
    const text = JSON.stringify(body);
    let reply: ReturnType<Player["next"]>;
    if (listOf(body.tools).length > 0) {
      const session = fieldsOf(body.metadata).user_id;
      const steps = scripts[/Play ([\w-]+)\./.exec(text)?.[1] ?? ""] ?? [];
      if (!sessions.has(session)) sessions.set(session, new Player(steps, agent));
      reply = sessions.get(session).next(body);
    } else {
      const answer = text.includes("MCP server") ? "Ticket 7 is overdue." : judgement(text);
      reply = { ...new Player([], agent).next(body), move: { text: answer } };
    }
    const { whole, events } = messagesAnswer(reply);
    const frames = events.map(
      (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
    );
    response.setHeader("content-type", body.stream ? "text/event-stream" : "application/json");
    response.end(body.stream ? frames.join("") : JSON.stringify(whole));
  });
  await once(server.listen(port, "127.0.0.1").unref(), "listening");
  return server;
}
