import type { EventBody } from "../../runner-image/protocol/events.ts";
import { evidenceLimits, evidenceMembers } from "../../runner-image/protocol/members.ts";
import type { Report } from "../../runner-image/protocol/report.ts";

type Member = "events" | "stream" | "stderr";

const maxGaps = 50;

/** What a session reports as it runs: numbered, timed, and held to its limits. */
export class SessionLog {
  readonly cut = new Set<string>();
  readonly gaps = new Set<string>();
  private readonly pieces: Record<Member, Buffer[]> = { events: [], stream: [], stderr: [] };
  private readonly bytes: Record<Member, number> = { events: 0, stream: 0, stderr: 0 };
  private readonly began = performance.now();
  private turn = 0;
  private turnMarks: number;

  constructor(turns: number) {
    this.turnMarks = 2 * turns;
  }

  /** Undefined stands for a report that could not be read, which leaves a gap in the events. */
  add(report: Report | undefined): void {
    if (!report) this.cut.add(evidenceMembers.events);
    else if (report.type === "cut") this.cut.add(evidenceMembers[report.member]);
    else if (report.type === "event") this.addEvent(report.event);
    else if (report.type === "stream" || report.type === "stderr")
      this.append(report.type, report.text);
  }

  members(): Record<string, Buffer> {
    const members = ["events", "stream", "stderr"] as const;
    return Object.fromEntries(
      members.map((name) => [evidenceMembers[name], Buffer.concat(this.pieces[name])]),
    );
  }

  private addEvent(event: EventBody): void {
    if (event.type === "request") this.turn += 1;
    if (
      event.type === "github-call" &&
      event.outcome === "unsupported" &&
      this.gaps.size < maxGaps
    ) {
      this.gaps.add(event.operation.slice(0, 200));
    }
    const at = Math.round(performance.now() - this.began);
    const stamp = { seq: this.pieces.events.length, at, turn: Math.max(this.turn, 1) };
    // Each turn's request and reply are kept even in a flood.
    const isMark = (event.type === "request" || event.type === "turn-end") && this.turnMarks-- > 0;
    const line = `${JSON.stringify({ ...stamp, ...event })}\n`;
    if (isMark) this.pieces.events.push(Buffer.from(line));
    else this.append("events", line);
  }

  private append(member: Member, text: string): void {
    this.bytes[member] += Buffer.byteLength(text);
    if (this.bytes[member] > evidenceLimits[member]) this.cut.add(evidenceMembers[member]);
    else this.pieces[member].push(Buffer.from(text));
  }
}
