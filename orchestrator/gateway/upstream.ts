import http, { type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import https from "node:https";
import { urlToHttpOptions } from "node:url";
import { messageOf } from "../errors.ts";
import { agentFor } from "../proxy.ts";
import type { Endpoint } from "./endpoint.ts";

export interface ModelRequest {
  /** With its query. */
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** No answer came. If the connection was made, the provider may still charge for the request. */
export class NoAnswer extends Error {
  constructor(
    cause: unknown,
    readonly connected: boolean,
  ) {
    super(messageOf(cause));
  }
}

const connectMs = 15_000;
const silenceMs = 10 * 60_000;

// Not the caller's credentials, nor a header that picks the organisation or project to charge.
const passedOn =
  /^(accept|user-agent|anthropic-(version|beta)|openai-beta|originator|x-app|(session|thread)[-_]id|x-(stainless|codex|claude-code|client|openai)-.*)$/;

/** Connections to providers, kept open between requests. */
export class Upstream {
  // A server that closes an idle connection just as it is reused leaves a call of unknown cost,
  // so idle ones are dropped well before any server would.
  private readonly options = { keepAlive: true, timeout: 4_000 };
  private readonly agents = new Map<string, http.Agent>();

  /** Follows no redirect, so the key goes only to its endpoint. */
  send(endpoint: Endpoint, request: ModelRequest, signal: AbortSignal): Promise<IncomingMessage> {
    const { baseUrl, key, bearer } = endpoint;
    const secure = baseUrl.protocol === "https:";
    return new Promise((resolve, reject) => {
      const outgoing = (secure ? https : http).request({
        ...urlToHttpOptions(baseUrl),
        path: baseUrl.pathname.replace(/\/$/, "") + request.path,
        method: "POST",
        agent: this.agentAt(baseUrl),
        headers: {
          ...Object.fromEntries(
            Object.entries(request.headers).filter(([name]) => passedOn.test(name)),
          ),
          ...(bearer ? { authorization: `Bearer ${key}` } : { "x-api-key": key }),
          "content-type": "application/json",
          "content-length": request.body.length,
          "accept-encoding": "identity",
        },
      });

      let connected = false;
      outgoing.once("socket", (socket) => {
        const onConnected = (): void => {
          connected = true;
          socket.setTimeout(silenceMs);
        };
        if (outgoing.reusedSocket) return onConnected();
        socket.setTimeout(connectMs);
        socket.once(secure ? "secureConnect" : "connect", onConnected);
      });
      const abort = (): void => void outgoing.destroy(new Error("the caller left"));
      signal.addEventListener("abort", abort);
      outgoing.once("close", () => signal.removeEventListener("abort", abort));
      outgoing.once("timeout", () => outgoing.destroy(new Error("it stopped answering")));
      outgoing.on("error", (error) => reject(new NoAnswer(error, connected)));
      outgoing.once("response", resolve);
      outgoing.end(request.body);
    });
  }

  close(): void {
    for (const agent of this.agents.values()) agent.destroy();
  }

  private agentAt(baseUrl: URL): http.Agent {
    // Each rehearsal has a port of its own, and plain HTTP needs only one agent for them all.
    const name = baseUrl.protocol === "https:" ? baseUrl.origin : "plain";
    const agent = this.agents.get(name) ?? agentFor(baseUrl, this.options);
    this.agents.set(name, agent);
    return agent;
  }
}
