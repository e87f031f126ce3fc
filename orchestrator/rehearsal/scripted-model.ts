import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { fieldsOf } from "../../runner-image/hosts/fields.ts";
import type { Agent, Step } from "../../runner-image/protocol/request.ts";
import { messageOf } from "../errors.ts";
import type { Usage } from "../gateway/usage.ts";
import { messagesAnswer } from "./messages.ts";
import { Player } from "./player.ts";
import { responsesAnswer } from "./responses.ts";

/** One session's upstream. */
interface Play {
  /** With no `/v1`. */
  baseUrl: string;
  /** Made up. It tells the sessions apart. */
  key: string;
  /** The usage that the answers so far have stated. */
  sent(): Usage;
  close(): void;
}

export interface ScriptedModel {
  play(steps: Step[], agent: Agent): Play;
  close(): Promise<void>;
}

const dialects = new Map([
  ["/v1/messages", messagesAnswer],
  ["/v1/responses", responsesAnswer],
]);

/** A loopback server that answers as a model would, by playing a script through a real CLI. */
export async function startScriptedModel(): Promise<ScriptedModel> {
  const players = new Map<string, Player>();

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const key =
      request.headers["x-api-key"] ?? request.headers.authorization?.replace("Bearer ", "");
    const player = players.get(String(key));
    const dialect = dialects.get(request.url?.split("?")[0] ?? "");
    if (!player) return refuse(response, 401, "No script plays for this key.");
    if (!dialect) return refuse(response, 404, "The scripted model does not serve this path.");

    const body = fieldsOf(await json(request));
    const { whole, events } = dialect(player.next(body));
    response.setHeader("content-type", body.stream ? "text/event-stream" : "application/json");
    const frames = events.map(
      (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
    );
    response.end(body.stream ? frames.join("") : JSON.stringify(whole));
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error) => refuse(response, 400, messageOf(error)));
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    play(steps, agent) {
      const key = `rehearsal-${randomUUID()}`;
      const player = new Player(steps, agent);
      players.set(key, player);
      return {
        baseUrl,
        key,
        sent: () => ({ ...player.sent }),
        close: () => void players.delete(key),
      };
    },
    async close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(
    JSON.stringify({ type: "error", error: { type: "invalid_request_error", message } }),
  );
}
