import type { IncomingMessage } from "node:http";
import { createParser } from "eventsource-parser";
import { fieldsOf } from "../../runner-image/hosts/fields.ts";
import { messageOf } from "../errors.ts";
import type { Api, Reading } from "./api.ts";
import { type Fault, faultIn } from "./faults.ts";
import { parseFields, textIn } from "./json.ts";
import { redact, streamRedactor } from "./redaction.ts";
import type { Reply, ReplyHeaders } from "./reply.ts";
import { NoAnswer } from "./upstream.ts";

/** What came of sending a request once. */
export interface Exchange {
  reading: Reading;
  /** `reported`: the reading's usage is the whole of it. `lost`: there is no telling. */
  billing: "none" | "reported" | "lost";
  fault?: Fault;
  /** It went to the caller, whole or in part, so it cannot be tried again. */
  relayed: boolean;
  /** An error that was kept from the caller. */
  kept?: { status: number; headers: ReplyHeaders; text: string };
}

const longestError = 64 * 1024;
const longestOpening = 4 * 1024 * 1024;
const longestEvent = 64 * 1024 * 1024;

/** A proxy gave up on the provider, which may have finished all the same. */
const timeoutStatuses = [504, 524];

const passedBack = /^(content-type|(x-)?request-id|openai-model|x-(codex|reasoning)-.*)$/;

function headersOf(answer: IncomingMessage, key: string): ReplyHeaders {
  return Object.fromEntries(
    Object.entries(answer.headers)
      .filter(([name]) => passedBack.test(name))
      .map(([name, value]) => [name, redact(String(value), key)]),
  );
}

async function readError(answer: IncomingMessage, key: string): Promise<Exchange> {
  const status = answer.statusCode ?? 502;
  const redactor = streamRedactor(key);
  let text = "";
  try {
    for await (const chunk of answer) {
      text += redactor.push(chunk);
      if (text.length > longestError) break;
    }
    if (answer.complete) text += redactor.end();
  } catch {
    // The status alone says enough.
  }
  return {
    reading: {},
    billing: timeoutStatuses.includes(status) ? "lost" : "none",
    fault: faultIn(status, fieldsOf(parseFields(text).error), answer.headers),
    relayed: false,
    kept: status >= 400 ? { status, headers: headersOf(answer, key), text } : undefined,
  };
}

/** Follows an answer as it passes. Of a stream it keeps one event at a time. */
class AnswerReader {
  reading: Reading = {};
  /** Whether anything but a stream's opening events has come. */
  hasContent: boolean;
  private whole = "";
  private unparsed = 0;
  private readonly events: ReturnType<typeof createParser> | undefined;

  constructor(
    private readonly api: Api,
    isStream: boolean,
  ) {
    this.hasContent = !isStream;
    if (!isStream) return;
    const read = api.streamReader();
    this.events = createParser({
      onEvent: ({ event: name, data }) => {
        this.unparsed = 0;
        if (this.reading.complete || this.reading.error) return;
        // Nearly every event is a piece of content, which says nothing of usage.
        const event = name && /(block_|\.)delta$/.test(name) ? undefined : parseFields(data);
        if (event) this.reading = read(event);
        const isOpening = api.openingEvents.includes(textIn(event?.type) ?? "");
        this.hasContent ||= !isOpening && !this.reading.error;
      },
    });
  }

  push(text: string): void {
    this.unparsed += text.length;
    if (this.unparsed > longestEvent) throw new Error("its answer is too large");
    if (this.events) this.events.feed(text);
    else this.whole += text;
  }

  end(): void {
    if (this.events) this.events.feed("\n\n");
    else this.reading = this.api.readWhole(parseFields(this.whole));
  }
}

async function relay(
  answer: IncomingMessage,
  api: Api,
  key: string,
  reply: Reply,
): Promise<Exchange> {
  const isStream = answer.headers["content-type"]?.includes("text/event-stream") ?? false;
  const reader = new AnswerReader(api, isStream);
  const redactor = streamRedactor(key);
  let opening = "";
  let relayed = false;
  let broken = "its answer ended early";

  const pass = (text: string): Promise<unknown> | undefined => {
    reader.push(text);
    if (relayed) return text ? reply.write(text) : undefined;
    opening += text;
    if (!reader.hasContent && opening.length < longestOpening) return undefined;
    relayed = true;
    reply.start(200, headersOf(answer, key));
    return reply.write(opening);
  };
  try {
    for await (const chunk of answer) {
      await pass(redactor.push(chunk));
      if (reader.reading.error) break;
    }
    await pass(redactor.end());
    reader.end();
    await pass("");
  } catch (error) {
    broken = `its answer broke off (${messageOf(error)})`;
  }

  const { reading } = reader;
  if (relayed && (reading.complete || reading.error)) reply.end();
  else if (relayed) reply.cut();

  if (reading.complete)
    return { reading, billing: reading.billable ? "reported" : "lost", relayed };
  if (!reading.error) {
    return { reading, billing: "lost", fault: { kind: "down", message: broken }, relayed };
  }
  // Before any content, no more can have been used than the error's stream has reported.
  const beforeContent = reading.billable ? "reported" : "none";
  return {
    reading,
    billing: relayed ? "lost" : beforeContent,
    fault: faultIn(200, reading.error),
    relayed,
    kept: { status: 200, headers: headersOf(answer, key), text: opening },
  };
}

/** Passes a good answer on as it comes, and keeps back a failure that could be tried again. */
export async function exchange(
  sending: Promise<IncomingMessage>,
  api: Api,
  key: string,
  reply: Reply,
): Promise<Exchange> {
  let answer: IncomingMessage;
  try {
    answer = await sending;
  } catch (error) {
    const fault: Fault = { kind: "down", message: redact(messageOf(error), key) };
    const billing = error instanceof NoAnswer && error.connected ? "lost" : "none";
    return { reading: {}, billing, fault, relayed: false };
  }
  answer.setEncoding("utf8");
  const succeeded = Math.floor((answer.statusCode ?? 0) / 100) === 2;
  return succeeded ? relay(answer, api, key, reply) : readError(answer, key);
}
