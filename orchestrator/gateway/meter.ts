import { setMaxListeners } from "node:events";
import type { Readable } from "node:stream";
import { messageOf } from "../errors.ts";
import type { ModelRoute } from "../sandbox/sandbox.ts";
import { isSameModel, type Line, makeCall } from "./call.ts";
import type { Endpoint } from "./endpoint.ts";
import type { Exchange } from "./exchange.ts";
import type { Meter, MeterOptions } from "./gateway.ts";
import { guidanceTest } from "./guidance.ts";
import { parseFields } from "./json.ts";
import { addBill, type Metering, newRecord, type RequestRecord, type Stop } from "./metering.ts";
import { CollectedReply, httpReply, type Reply } from "./reply.ts";
import { screen } from "./screening.ts";
import type { ModelRequest } from "./upstream.ts";

/** For all of a session's requests at once. Anthropic's limit for one is 32 MB. */
const mostBytes = 64 * 1024 * 1024;
const mostRecords = 10_000;

export class SessionMeter implements Meter {
  private readonly metering: Metering = {
    calls: 0,
    usage: { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 },
    costUsd: 0,
    answeredBy: [],
    wrongModel: false,
    guidanceArrived: null,
    requests: [],
  };
  private readonly stopper = new AbortController();
  readonly stopped = this.stopper.signal;
  private readonly inFlight = new Map<AbortController, Promise<void>>();
  private readonly holdsGuidance: ReturnType<typeof guidanceTest>;
  /** Why the latest request failed. A host may yet recover, so it counts only at the close. */
  private lastFailure: Stop | undefined;
  private heldBytes = 0;
  private closing: Promise<Metering> | undefined;

  constructor(
    private readonly options: MeterOptions,
    private readonly line: Line,
    private readonly endpoint: Endpoint | string,
    private readonly onClose: (metering: Metering) => Promise<void>,
  ) {
    this.holdsGuidance = guidanceTest(options.guidance);
    setMaxListeners(0, options.signal);
    options.signal.addEventListener("abort", this.abortAll);
  }

  waitedMs(): number {
    return this.line.clock.ms;
  }

  handle: ModelRoute["handle"] = (incoming, response) => {
    void this.track(async (caller) => {
      response.once("close", () => response.writableEnded || caller.abort());
      const reply = httpReply(response, caller.signal);
      let bytes = 0;
      try {
        const body = await this.receive(incoming, caller.signal, (length) => {
          bytes += length;
          this.heldBytes += length;
        });
        const path = incoming.method === "POST" ? (incoming.url ?? "") : "";
        if (body) await this.serve({ path, headers: incoming.headers, body }, reply, caller.signal);
        else this.refuse(reply, "The request is too large.", 413);
      } catch {
        reply.cut();
      } finally {
        this.heldBytes -= bytes;
      }
    });
  };

  async send(path: string, body: unknown): Promise<{ status: number; body: unknown }> {
    const isMessages = this.options.provider === "anthropic";
    const headers = isMessages ? { "anthropic-version": "2023-06-01" } : {};
    const request = { path, headers, body: Buffer.from(JSON.stringify(body)) };
    const reply = new CollectedReply();
    await this.track((caller) => this.serve(request, reply, caller.signal));
    return { status: reply.status, body: parseFields(reply.text) };
  }

  close(): Promise<Metering> {
    this.closing ??= (async () => {
      this.options.signal.removeEventListener("abort", this.abortAll);
      this.abortAll();
      await Promise.allSettled(this.inFlight.values());
      this.metering.stop ??= this.lastFailure;
      await this.onClose(this.metering);
      return this.metering;
    })();
    return this.closing;
  }

  private readonly abortAll = (): void => {
    for (const caller of this.inFlight.keys()) caller.abort();
  };

  private track(work: (caller: AbortController) => Promise<void>): Promise<void> {
    const caller = new AbortController();
    if (this.closing || this.options.signal.aborted) caller.abort();
    const done = work(caller).finally(() => this.inFlight.delete(caller));
    this.inFlight.set(caller, done);
    return done;
  }

  /** Nothing if it is too large. The rest of such a body is read and dropped. */
  private receive(
    incoming: Readable,
    signal: AbortSignal,
    onBytes: (length: number) => void,
  ): Promise<Buffer | undefined> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(signal.reason));
      let chunks: Buffer[] | undefined = [];
      incoming.on("data", (chunk: Buffer) => {
        if (signal.aborted || this.heldBytes + chunk.length > mostBytes) chunks = undefined;
        if (chunks) onBytes(chunk.length);
        chunks?.push(chunk);
      });
      incoming.on("end", () => resolve(chunks && Buffer.concat(chunks)));
      incoming.on("error", reject);
    });
  }

  private async serve(request: ModelRequest, reply: Reply, signal: AbortSignal): Promise<void> {
    const record = newRecord(request);
    const [startedAt, waitedBefore] = [performance.now(), this.waitedMs()];
    if (this.metering.requests.length < mostRecords) this.metering.requests.push(record);
    try {
      signal.throwIfAborted();
      await this.answer(request, record, reply, signal);
    } catch (error) {
      record.error = signal.aborted ? "The caller left." : messageOf(error);
      if (!signal.aborted) this.lastFailure = { kind: "provider", message: record.error };
      reply.cut();
    }
    record.durationMs = Math.round(performance.now() - startedAt);
    record.waitedMs = Math.round(this.waitedMs() - waitedBefore);
    if (this.metering.stop) this.stopper.abort(new Error(this.metering.stop.message));
  }

  private async answer(
    request: ModelRequest,
    record: RequestRecord,
    reply: Reply,
    signal: AbortSignal,
  ): Promise<void> {
    const { options, metering, endpoint } = this;
    const refuse = (message: string): void => {
      record.error = message;
      record.status = this.refuse(reply, message);
    };
    if (typeof endpoint === "string") metering.stop ??= { kind: "key", message: endpoint };
    if (metering.stop || typeof endpoint === "string") return refuse(metering.stop?.message ?? "");

    const mockModel = request.headers["x-sweepyard-purpose"] === "mock" && options.mockModel;
    const model = mockModel || options.model;
    const webTools = options.plan.providers[options.provider]?.webTools ?? false;
    const screened = screen(this.line.api, request, { model, webTools });
    if (typeof screened === "string") {
      if (metering.calls === 0) this.lastFailure = { kind: "provider", message: screened };
      return refuse(screened);
    }

    const { body, demand } = screened;
    const isAgents = demand !== undefined && !mockModel;
    if (isAgents && this.holdsGuidance && !metering.guidanceArrived) {
      record.guidance = this.holdsGuidance(body);
      metering.guidanceArrived = record.guidance;
    }
    const result = await makeCall(this.line, {
      endpoint,
      request,
      model,
      demand,
      reply,
      signal,
      onTry: ({ reading, relayed }, bill) => {
        record.tries++;
        if (relayed) record.status = 200;
        record.answeredBy = reading.model?.slice(0, 200) ?? null;
        if (isAgents && record.answeredBy) this.noteModel(record.answeredBy);
        if (!bill) return;
        metering.calls++;
        addBill(metering, bill);
        addBill(record, bill);
      },
    });

    if ("message" in result) {
      if (result.kind !== "unbounded")
        metering.stop ??= { kind: result.kind, message: result.message };
      return refuse(result.message);
    }
    const failure = this.failureIn(result, endpoint);
    if (isAgents) this.lastFailure = failure;
    if (failure?.kind === "key") metering.stop ??= failure;
    record.error = failure?.message;

    const { kept, relayed } = result;
    if (relayed) return;
    // A host needs the provider's own words to recover, as by compacting a long conversation.
    if (!kept || !/^(context|rejected)$/.test(result.fault?.kind ?? "")) {
      return refuse(failure?.message ?? "");
    }
    record.status = kept.status;
    reply.start(kept.status, kept.headers);
    reply.end(kept.text);
  }

  private failureIn({ fault }: Exchange, { keyName }: Endpoint): Stop | undefined {
    if (!fault) return undefined;
    const { provider } = this.options;
    if (fault.kind === "key") {
      const message = `${provider} rejected ${keyName} (${fault.message}). Fix it, then resume.`;
      return { kind: "key", message };
    }
    const kind = fault.kind === "context" ? "context" : "provider";
    return { kind, message: `The request to ${provider} failed: ${fault.message}` };
  }

  private noteModel(model: string): void {
    if (!this.metering.answeredBy.includes(model)) this.metering.answeredBy.push(model);
    this.metering.wrongModel ||= !isSameModel(this.options.model, model);
  }

  private refuse(reply: Reply, message: string, status = this.line.api.refusalStatus): number {
    reply.start(status, { "content-type": "application/json", "x-should-retry": "false" });
    reply.end(JSON.stringify(this.line.api.errorBody(`Sweepyard: ${message}`)));
    return status;
  }
}
