import { once } from "node:events";
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { modelAuthority, routes } from "../protocol/channel.ts";
import { splice } from "../protocol/wire.ts";
import type { Channel } from "./channel.ts";
import type { Room } from "./room.ts";

const hopHeader =
  /^(:.*|host|connection|keep-alive|proxy-.*|transfer-encoding|te|upgrade|http2-settings)$/;

const endToEnd = (headers: IncomingHttpHeaders) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !hopHeader.test(name)));

const purposeHeader = "x-sweepyard-purpose";

export interface Bridge {
  url: string;
  /** For the supervisor's own model requests, which are not the agent's turns. It is a secret. */
  privateUrl: string;
}

/** A loopback server that passes model and proxy requests to the worker. */
export async function startBridge(room: Room, admitModelRequest: () => boolean): Promise<Bridge> {
  const http = process.getBuiltinModule("node:http");
  const { channel } = room;
  const secretPath = `/${crypto.randomUUID()}`;

  async function proxy(request: IncomingMessage, response: ServerResponse) {
    const url = new URL(request.url ?? "");
    const tunnel = await openTunnel(channel, `${url.hostname}:${url.port || 80}`);
    if (typeof tunnel === "string") return void response.writeHead(403).end(tunnel);
    const headers = { ...endToEnd(request.headers), host: url.host };
    const options = { method: request.method, headers, createConnection: () => tunnel };
    const outgoing = http.request(url, options, (answer) => {
      response.writeHead(answer.statusCode ?? 502, endToEnd(answer.headers));
      pipeline(answer, response, () => tunnel.destroy());
    });
    request.pipe(outgoing.on("error", () => response.destroy()));
  }

  const server = http.createServer({ requestTimeout: 0, noDelay: true }, (request, response) => {
    const path = request.url ?? "";
    if (!path.startsWith("/")) return void proxy(request, response).catch(() => response.destroy());
    if (path.startsWith(secretPath)) request.url = path.slice(secretPath.length);
    else delete request.headers[purposeHeader];
    const isTurn = request.method === "POST" && /^\/v1\/(messages|responses)(\?|$)/.test(path);
    if (isTurn && !admitModelRequest()) return void response.destroy();
    try {
      forward(channel, request, response);
    } catch {
      // The agent can send headers that HTTP/2 refuses.
      response.destroy();
    }
  });
  server.keepAliveTimeout = 0;
  server.on("connect", (request: IncomingMessage, socket: Socket, head: Buffer) => {
    socket.on("error", () => socket.destroy());
    connect(channel, request.url ?? "", socket, head).catch(() => socket.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  if (room.stage.network.length > 0) {
    const settings = { http_proxy: url, https_proxy: url, no_proxy: "localhost,127.0.0.1" };
    for (const [name, value] of Object.entries(settings)) {
      Object.assign(room.env, { [name]: value, [name.toUpperCase()]: value });
    }
    room.env.NODE_USE_ENV_PROXY = "1";
  }
  return { url, privateUrl: url + secretPath };
}

function forward(channel: Channel, request: IncomingMessage, response: ServerResponse): void {
  const stream = channel.request({
    ...endToEnd(request.headers),
    ":authority": modelAuthority,
    ":method": request.method,
    ":path": request.url,
  });
  stream.on("response", (headers) => {
    response.writeHead(headers[":status"] ?? 502, endToEnd(headers)).flushHeaders();
    stream.pipe(response);
  });
  stream.on("error", () => response.destroy());
  stream.on("close", () => response.writableEnded || response.destroy());
  response.on("close", () => stream.destroy());
  request.pipe(stream);
}

async function connect(channel: Channel, target: string, socket: Socket, head: Buffer) {
  const tunnel = await openTunnel(channel, target);
  if (typeof tunnel === "string") return void socket.end(`HTTP/1.1 403 Forbidden\r\n\r\n${tunnel}`);
  socket.write("HTTP/1.1 200 Connection established\r\n\r\n");
  if (head.length > 0) tunnel.write(head);
  splice(socket, tunnel);
}

/** A string is the worker's reason for refusing. */
async function openTunnel(channel: Channel, target: string): Promise<Duplex | string> {
  const stream = channel.post(routes.tunnel + encodeURIComponent(target));
  stream.on("error", () => stream.destroy());
  const [headers] = await once(stream, "response");
  if (headers[":status"] === 200) return stream;
  stream.end();
  return Buffer.concat(await stream.toArray()).toString();
}
