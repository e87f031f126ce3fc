import type { Exchange } from "./exchange.ts";
import type { Fault } from "./faults.ts";

const mostFailures = 8;
/** Each of these is charged at its worst case. */
const mostLostCalls = 3;
const mostBusyMs = 60 * 60_000;
const longestBackoffMs = 60_000;
/** A quota may come back before the time that the provider gave, as when credit is bought. */
const longestPauseMs = 15 * 60_000;

/** Decides whether, and when, one request goes again. */
export class Retries {
  private readonly counts = { busy: 0, quota: 0, down: 0, lost: 0 };
  private busyMs = 0;

  constructor(private readonly backoffMs: number) {}

  /** The time to wait, or nothing to give up. A quota is waited out however long it takes. */
  after({ kind, retryAfterMs }: Fault, billing: Exchange["billing"]): number | undefined {
    if (kind !== "busy" && kind !== "quota" && kind !== "down") return undefined;
    if (billing === "lost" && ++this.counts.lost >= mostLostCalls) return undefined;
    const doubled = Math.min(longestBackoffMs, this.backoffMs * 2 ** this.counts[kind]++);
    const waitMs = Math.max(retryAfterMs ?? 0, doubled * (0.75 + Math.random() / 2));
    if (kind === "quota") return Math.min(waitMs, longestPauseMs);
    this.busyMs += waitMs;
    return this.counts.down < mostFailures && this.busyMs <= mostBusyMs ? waitMs : undefined;
  }
}
