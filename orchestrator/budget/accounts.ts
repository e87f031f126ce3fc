import pRetry from "p-retry";
import pTimeout from "p-timeout";
import { messageOf } from "../errors.ts";
import type { Log } from "../log.ts";
import type { Plan } from "../plan/plan.ts";
import { type Admission, admit } from "./admission.ts";
import type { Ledger } from "./ledger.ts";
import { type OwnPages, Tab } from "./tab.ts";

/** How long a finished session waits for its last entry before going on without it. */
const patienceMs = 3_000;

/** This process's open tabs. It keeps their leases alive, and sees their last entries written. */
export class Accounts {
  private readonly tabs = new Map<string, Tab>();
  private readonly own: OwnPages = new Set();
  private readonly closing = new Set<Promise<void>>();
  private readonly closed = new AbortController();
  private readonly heartbeat: NodeJS.Timeout;
  private admitting: Promise<unknown> = Promise.resolve();
  private warnedAt = 0;

  constructor(
    private readonly ledger: Ledger,
    private readonly log: Log,
    leaseMs: number,
  ) {
    this.heartbeat = setInterval(() => {
      for (const tab of this.tabs.values()) tab.report().catch(this.warn);
    }, leaseMs / 5).unref();
  }

  /** An outage fails every call, so it is logged only now and then. */
  readonly warn = (error: unknown): void => {
    if (this.closed.signal.aborted || Date.now() - this.warnedAt < 10_000) return;
    this.warnedAt = Date.now();
    this.log.warn({ cause: messageOf(error) }, "The budget is out of reach; requests wait for it");
  };

  admit(plan: Plan, cell: number, id: string): Promise<Admission> {
    // One at a time, since each admission makes the others start again.
    const admission = this.admitting.then(async () => {
      const tab = this.tabs.get(`${plan.id}/${id}`) ?? this.newTab(plan, id);
      const answer = await admit(this.ledger, tab, plan, cell);
      if (answer === "admitted") this.tabs.set(`${plan.id}/${id}`, tab);
      return answer;
    });
    this.admitting = admission.catch(() => {});
    return admission;
  }

  open(plan: Plan, id: string): Tab {
    const tab = this.tabs.get(`${plan.id}/${id}`) ?? this.newTab(plan, id);
    this.tabs.set(`${plan.id}/${id}`, tab);
    return tab;
  }

  /** Never throws. Until its last entry is written, a session counts at its ceiling. */
  async end(plan: Plan, id: string, state: "finished" | "cut"): Promise<void> {
    const tab = this.tabs.get(`${plan.id}/${id}`);
    if (!tab) return;
    this.tabs.delete(`${plan.id}/${id}`);
    tab.end(state);
    const writing = pRetry(() => tab.writeLast(), {
      retries: Infinity,
      minTimeout: 250,
      maxTimeout: 2_000,
      signal: this.closed.signal,
      onFailedAttempt: ({ error }) => this.warn(error),
    })
      .catch(this.warn)
      .finally(() => this.closing.delete(writing));
    this.closing.add(writing);
    await pTimeout(writing, { milliseconds: patienceMs, message: false });
  }

  async close(): Promise<void> {
    clearInterval(this.heartbeat);
    await pTimeout(Promise.all(this.closing), { milliseconds: patienceMs, message: false });
    this.closed.abort();
  }

  private newTab(plan: Plan, id: string): Tab {
    return new Tab(this.ledger, plan, id, this.own, this.warn);
  }
}
