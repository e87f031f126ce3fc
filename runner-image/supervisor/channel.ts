import { once } from "node:events";
import type { ClientHttp2Session, ClientHttp2Stream, OutgoingHttpHeaders } from "node:http2";
import { type Job, type Order, routes } from "../protocol/channel.ts";
import { lineReader } from "../protocol/lines.ts";
import { evidenceLimits } from "../protocol/members.ts";
import type { Report } from "../protocol/report.ts";
import { wire } from "../protocol/wire.ts";

type Stop = Extract<Order, { stop: string }>["stop"];

const windowBytes = 4 * 1024 * 1024;

/** An agent can nest a tool's input too deep to write, which must not end the supervisor. */
function textOf(report: Report): string {
  try {
    return JSON.stringify(report);
  } catch {
    return JSON.stringify({ type: "cut", member: "events" } satisfies Report);
  }
}

/** The supervisor's only way out. */
export class Channel {
  readonly job: Promise<Job>;
  readonly stopped: Promise<Stop>;
  private readonly session: ClientHttp2Session;
  private readonly reports: ClientHttp2Stream;
  private readonly sent = { events: 0, stream: 0, stderr: 0 };

  constructor(onClose: () => void) {
    const stdio = wire(process.stdin, process.stdout).on("close", onClose);
    this.session = process.getBuiltinModule("node:http2").connect("http://worker", {
      createConnection: () => stdio,
      settings: { initialWindowSize: windowBytes },
      maxSessionMemory: 256,
    });
    this.session.on("error", onClose).on("close", onClose);
    this.session.on("connect", () => this.session.setLocalWindowSize(windowBytes));
    this.reports = this.post(routes.job).setEncoding("utf8");
    this.reports.on("error", onClose).on("close", onClose);

    const orders = (line: string) => {
      const order: Order = JSON.parse(line);
      if ("stop" in order) this.reports.emit("stop", order.stop);
      else this.reports.emit("job", order);
    };
    this.reports.on("data", lineReader(Number.POSITIVE_INFINITY, orders, onClose));
    this.job = new Promise((resolve) => this.reports.once("job", resolve));
    this.stopped = new Promise((resolve) => this.reports.once("stop", resolve));
  }

  report(report: Report): void {
    if (this.reports.writableEnded) return;
    const line = `${textOf(report)}\n`;
    const isTurnMark = report.type === "event" && /^(request|turn-end)$/.test(report.event.type);
    if (report.type === "event" && !isTurnMark && !this.admits("events", line.length)) return;
    this.reports.write(line);
  }

  /** The host's own output. */
  raw(member: "stream" | "stderr", text: string): void {
    if (this.admits(member, text.length)) this.report({ type: member, text });
  }

  hasRoomFor(member: "stream" | "stderr"): boolean {
    return this.sent[member] <= evidenceLimits[member];
  }

  request(headers: OutgoingHttpHeaders): ClientHttp2Stream {
    return this.session.request(headers, { endStream: false });
  }

  post(path: string): ClientHttp2Stream {
    return this.request({ ":method": "POST", ":path": path });
  }

  async get(path: string): Promise<ClientHttp2Stream> {
    const stream = this.session.request({ ":path": path });
    const [headers] = await once(stream, "response");
    if (headers[":status"] !== 200) throw new Error(`The worker did not send ${path}.`);
    return stream;
  }

  /** The worker ends its side in turn, and that closes the channel. */
  end(): void {
    this.reports.end();
  }

  /** Reports queue in memory while the worker is busy, so these limits bound that too. */
  private admits(member: keyof typeof this.sent, bytes: number): boolean {
    if (this.sent[member] > evidenceLimits[member]) return false;
    this.sent[member] += bytes;
    if (this.sent[member] <= evidenceLimits[member]) return true;
    this.report({ type: "cut", member });
    return false;
  }
}
