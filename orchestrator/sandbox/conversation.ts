import { createReadStream } from "node:fs";
import { createServer, type Http2ServerRequest, type Http2ServerResponse } from "node:http2";
import { pipeline } from "node:stream/promises";
import {
  type Job,
  modelAuthority,
  type Order,
  routes,
} from "../../runner-image/protocol/channel.ts";
import { lineReader, parseBoundedLine } from "../../runner-image/protocol/lines.ts";
import { evidenceLimits } from "../../runner-image/protocol/members.ts";
import { type Report, reportSchema } from "../../runner-image/protocol/report.ts";
import type { Stage } from "../../runner-image/protocol/request.ts";
import { messageOf } from "../errors.ts";
import type { Instance } from "./launcher.ts";
import type { ModelRoute, Run } from "./sandbox.ts";
import { Timekeeper } from "./timekeeper.ts";

type Handler = (request: Http2ServerRequest, response: Http2ServerResponse) => Promise<void>;

export interface Conversation extends Run {
  job: Job;
  stage: Stage;
  /** The trees that it may fetch, beyond the stage's. */
  trees: (string | undefined)[];
  timeoutMs: number;
  model?: ModelRoute;
  /** By route. */
  handlers: Record<string, Handler>;
  /** Undefined stands for a line that was malformed, too long or too deep. */
  onReport(report: Report | undefined): void;
}

export interface ConversationEnd {
  started: boolean;
  agentMs: number;
  /** The order to stop that the worker gave, if any. */
  stop: Extract<Order, { stop: string }>["stop"] | undefined;
  fault: string | undefined;
}

const windowBytes = 4 * 1024 * 1024;

/** Serves one supervisor until it is done or gone. Whatever it sends is untrusted. */
export async function converse(
  instance: Instance,
  conversation: Conversation,
): Promise<ConversationEnd> {
  const { stage, model, blobs, signal } = conversation;
  const trees = new Set([
    stage.fixture.tree,
    stage.history,
    ...stage.extras.map(({ tree }) => tree),
    ...conversation.trees,
  ]);
  let orders: Http2ServerResponse | undefined;
  let stop: ConversationEnd["stop"];
  let fault: string | undefined;
  let finish = () => {};
  const finished = new Promise<void>((resolve) => {
    finish = resolve;
  });

  const send = (order: Order) => orders?.writable && orders.write(`${JSON.stringify(order)}\n`);
  function fail(detail: string) {
    fault ??= detail;
    finish();
  }
  const clock = new Timekeeper({
    timeoutMs: conversation.timeoutMs,
    extraMs: stage.verifier?.timeoutMs ?? 0,
    waitedMs: () => model?.waitedMs() ?? 0,
    onStop(reason) {
      stop ??= reason;
      send({ stop });
    },
    onSilence: () => fail("The supervisor stopped answering."),
  });

  let endAgent = () => {};
  const agentEnded = new Promise<void>((resolve) => {
    endAgent = () => resolve(clock.end());
  });

  function receive(line: string) {
    const report = reportSchema.safeParse(parseBoundedLine(line)).data;
    if (report?.type === "started") clock.start();
    else if (report?.type === "ended") endAgent();
    else if (report?.type === "fault") fault ??= report.detail.slice(0, 2000);
    else conversation.onReport(report);
  }

  async function serve(request: Http2ServerRequest, response: Http2ServerResponse) {
    const { url } = request;
    const tree = url.slice(routes.tree.length);
    if (request.authority === modelAuthority && model) return model.handle(request, response);
    if (request.authority === modelAuthority) return void response.writeHead(404).end();
    if (url === routes.job && !orders) {
      orders = response;
      clock.greet();
      send(conversation.job);
      if (stop) send({ stop });
      const drop = () => conversation.onReport(undefined);
      request.setEncoding("utf8").on("data", lineReader(evidenceLimits.events, receive, drop));
      request.on("end", () => response.end(finish));
    } else if (url.startsWith(routes.tree) && (trees.has(tree) || tree === stage.verifier?.tests)) {
      // It waits rather than refuses, since this request can overtake the report of the end.
      if (!trees.has(tree)) await agentEnded;
      const file = await blobs.file(tree);
      await pipeline(createReadStream(file, { highWaterMark: 256 * 1024 }), response);
    } else if (url.startsWith(routes.tunnel)) {
      const { tunnel } = await import("./tunnel.ts");
      await tunnel(request, response, stage.network);
    } else if (Object.hasOwn(conversation.handlers, url)) {
      await conversation.handlers[url]?.(request, response);
    } else {
      fail("The runner image is of another release. Run `sweepyard image build`.");
    }
  }

  const server = createServer({
    settings: { initialWindowSize: windowBytes, maxConcurrentStreams: 128 },
    maxSessionMemory: 256,
  });
  server.on("request", (request, response) => {
    serve(request, response).catch((error) => fail(messageOf(error)));
  });
  server.on("session", (session) => session.on("close", finish).setLocalWindowSize(windowBytes));
  instance.stdio.on("close", finish);
  if (instance.stdio.destroyed) finish();
  server.emit("connection", instance.stdio);

  const onAbort = () => clock.stop("stopped");
  signal.addEventListener("abort", onAbort);
  if (signal.aborted) onAbort();
  await finished;
  signal.removeEventListener("abort", onAbort);
  clock.close();
  instance.stdio.destroy();
  return { started: clock.started, agentMs: clock.agentMs, stop, fault };
}
