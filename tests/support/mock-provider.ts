import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** Dollars for a million tokens, in the form that a sweep's `prices` takes. */
export const mockPrice = { input: 2, output: 10, cacheRead: 0.2, cacheWrite: 2.5 };

export interface MockRequest {
  /** From 0. */
  number: number;
  at: number;
  path: string;
  headers: IncomingHttpHeaders;
  raw: string;
  body: { model: string; stream?: boolean; max_tokens?: number; max_output_tokens?: number };
}

export interface MockAnswer {
  /** Answers with this status and error, and charges nothing. */
  status?: number;
  error?: object;
  headers?: Record<string, string>;
  /** With `error`: sends it inside a 200 stream, before or after the content. */
  errorAt?: "opening" | "content";
  /** Breaks the connection there, and charges in full. */
  dropAt?: "request" | "opening" | "content";
  usage?: Partial<Tokens>;
  model?: string;
  text?: string;
  /** Waited for after the content, before the answer ends. */
  hold?: number | Promise<unknown>;
  /** While it holds, it sends the text again this often. */
  repeatMs?: number;
}

type Tokens = Record<keyof typeof mockPrice, number>;
type Event = { type: string } & Record<string, unknown>;

interface Wire {
  opening: Event[];
  content: Event[];
  closing: Event[];
  failure(error: object): Event;
  whole: object;
}

function messagesWire(model: string, words: string, tokens: Tokens): Wire {
  const usage = {
    input_tokens: tokens.input,
    cache_read_input_tokens: tokens.cacheRead,
    cache_creation_input_tokens: tokens.cacheWrite,
    output_tokens: tokens.output,
  };
  const message = { id: "msg_1", type: "message", role: "assistant", model, content: [] };
  return {
    opening: [
      { type: "message_start", message: { ...message, usage: { ...usage, output_tokens: 1 } } },
      { type: "ping" },
    ],
    content: [
      { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
      { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: words } },
    ],
    closing: [
      { type: "content_block_stop", index: 0 },
      {
        type: "message_delta",
        delta: { stop_reason: "end_turn" },
        usage: { input_tokens: null, output_tokens: tokens.output },
      },
      { type: "message_stop" },
    ],
    failure: (error) => ({ type: "error", error }),
    whole: { ...message, content: [{ type: "text", text: words }], stop_reason: "end_turn", usage },
  };
}

function responsesWire(model: string, words: string, tokens: Tokens): Wire {
  const content = [{ type: "output_text", text: words, annotations: [] }];
  const item = { id: "msg_1", type: "message", role: "assistant", status: "completed", content };
  const started = { id: "resp_1", model, status: "in_progress", usage: null, error: null };
  const usage = {
    input_tokens: tokens.input + tokens.cacheRead + tokens.cacheWrite,
    input_tokens_details: {
      cached_tokens: tokens.cacheRead,
      cache_write_tokens: tokens.cacheWrite,
    },
    output_tokens: tokens.output,
    total_tokens: tokens.input + tokens.cacheRead + tokens.cacheWrite + tokens.output,
  };
  const whole = { ...started, status: "completed", output: [item], usage };
  return {
    opening: [{ type: "response.created", response: started }],
    content: [
      { type: "response.output_item.added", output_index: 0, item: { ...item, content: [] } },
      { type: "response.output_text.delta", output_index: 0, item_id: item.id, delta: words },
    ],
    closing: [
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: whole },
    ],
    failure: (error) => ({ type: "response.failed", response: { ...started, error } }),
    whole,
  };
}

async function play(response: ServerResponse, wire: Wire, answer: MockAnswer, stream = false) {
  const hold = () => (typeof answer.hold === "number" ? sleep(answer.hold) : answer.hold);
  const send = (events: Event[]) => {
    const frames = events.map(
      (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
    );
    return new Promise((sent) => response.write(frames.join(""), sent));
  };
  if (answer.dropAt === "request" || (answer.dropAt && !stream)) return response.destroy();
  response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
  if (!stream) {
    await hold();
    return response.end(JSON.stringify(wire.whole));
  }
  for (const stage of ["opening", "content"] as const) {
    await send(wire[stage]);
    if (stage === "content") {
      const again = () => send(wire.content.slice(-1));
      const repeating = answer.repeatMs && setInterval(again, answer.repeatMs);
      await hold();
      clearInterval(repeating);
    }
    if (answer.dropAt === stage) return response.socket?.end();
    if (answer.errorAt === stage) {
      await send([wire.failure(answer.error ?? {})]);
      return response.end();
    }
  }
  await send(wire.closing);
  return response.end();
}

/**
 * Both providers' APIs on loopback. It keeps its own bill, and charges for a request when it
 * accepts it, whether or not anyone reads the answer.
 */
export async function mockProvider(decide: (request: MockRequest) => MockAnswer = () => ({})) {
  const requests: MockRequest[] = [];
  const bill = { usd: 0, calls: 0, tokens: 0 };
  const load = { now: 0, most: 0 };

  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming).catch(() => undefined);
    if (raw === undefined) return;
    const { url: path = "", headers } = incoming;
    const body = JSON.parse(raw);
    const request = { number: requests.length, at: Date.now(), path, headers, raw, body };
    requests.push(request);
    const answer = decide(request);
    if (answer.status) {
      response.writeHead(answer.status, { "content-type": "application/json", ...answer.headers });
      return response.end(JSON.stringify({ type: "error", error: answer.error }));
    }

    const input = Math.ceil(raw.length / 4);
    const tokens = { input, cacheRead: 0, cacheWrite: 0, output: 10, ...answer.usage };
    if (answer.errorAt !== "opening") {
      bill.calls++;
      for (const bucket of ["input", "cacheRead", "cacheWrite", "output"] as const) {
        bill.usd += (tokens[bucket] * mockPrice[bucket]) / 1e6;
        bill.tokens += tokens[bucket];
      }
    }
    const wireOf = path.includes("/responses") ? responsesWire : messagesWire;
    const wire = wireOf(answer.model ?? body.model, answer.text ?? "Done.", tokens);
    load.most = Math.max(load.most, ++load.now);
    await play(response, wire, answer, body.stream);
    load.now--;
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    bill,
    load,
    close(): void {
      server.close();
      server.closeAllConnections();
    },
  };
}
