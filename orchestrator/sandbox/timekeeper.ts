type Reason = "timeout" | "stopped" | "setup-failed";

interface TimekeeperOptions {
  timeoutMs: number;
  /** For what runs after the agent. */
  extraMs: number;
  /** The time so far that is not the agent's. */
  waitedMs(): number;
  /** The supervisor should be told to stop. */
  onStop(reason: Reason): void;
  /** The supervisor should be given up on. */
  onSilence(): void;
}

const greetingMs = 60_000;
export const setupMs = 15 * 60_000;
const collectionMs = 3 * 60_000;

/** While the gateway holds a request the remaining time stands still, so it is not polled hard. */
const shortestCheckMs = 100;

/** Gives each phase of a sandbox's life a deadline, and counts the agent's own time. */
export class Timekeeper {
  private timer: NodeJS.Timeout;
  private startedAt: number | undefined;
  private finalMs: number | undefined;
  private stopping = false;

  constructor(private readonly options: TimekeeperOptions) {
    this.timer = setTimeout(options.onSilence, greetingMs);
  }

  get started(): boolean {
    return this.startedAt !== undefined;
  }

  get agentMs(): number {
    if (this.startedAt === undefined) return 0;
    const elapsed = performance.now() - this.startedAt - this.options.waitedMs();
    return this.finalMs ?? Math.max(0, Math.round(elapsed));
  }

  greet(): void {
    if (!this.stopping) this.after(setupMs, () => this.stop("setup-failed"));
  }

  start(): void {
    this.startedAt ??= performance.now();
    if (!this.stopping) this.watch();
  }

  stop(reason: Reason): void {
    if (this.stopping) return;
    this.awaitEvidence();
    this.options.onStop(reason);
  }

  end(): void {
    this.finalMs = this.agentMs;
    if (!this.stopping) this.awaitEvidence();
  }

  close(): void {
    this.end();
    clearTimeout(this.timer);
  }

  private watch(): void {
    const remaining = this.options.timeoutMs - this.agentMs;
    if (remaining <= 0) this.stop("timeout");
    else this.after(Math.min(Math.max(remaining, shortestCheckMs), setupMs), () => this.watch());
  }

  private awaitEvidence(): void {
    this.stopping = true;
    this.after(collectionMs + this.options.extraMs, this.options.onSilence);
  }

  private after(ms: number, action: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, ms);
  }
}
