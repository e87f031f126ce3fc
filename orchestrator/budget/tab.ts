import type { Plan } from "../plan/plan.ts";
import type { Budget, Cap } from "../suite/suite.ts";
import {
  type Amount,
  describeAmount,
  excess,
  larger,
  limitOf,
  type Measure,
  measures,
  minus,
  plus,
} from "./amount.ts";
import type { Limit } from "./counter.ts";
import type { Ledger } from "./ledger.ts";
import { Page } from "./page.ts";
import { hasCap, namedCaps, whyNever } from "./refusal.ts";
import { keyPart, poolScope, sweepScope } from "./scopes.ts";
import type { Charge } from "./worst-case.ts";

export type Reservation =
  /** `settle` takes what the call really cost, or nothing if it cost nothing. */
  | { kind: "granted"; settle(charge?: Charge): void }
  | { kind: "wait" }
  /** `unbounded` refuses this request alone. */
  | { kind: "budget" | "session-budget" | "unbounded"; message: string };

/** The pool pages of this process, which its own counter already knows. */
export type OwnPages = Set<string>;

function limitsFor(cap: Cap | undefined, ask: Amount): Limit[] {
  const limit = limitOf(cap);
  return measures
    .filter((measure) => Number.isFinite(limit[measure]))
    .map((measure) => ({ field: measure, cap: limit[measure], ask: ask[measure] }));
}

/** A ceiling leaves room for two requests. It is what a dead worker can cost, so it is kept low. */
function roomFor(ask: Amount, budget: Budget): Amount {
  const fewestCalls = Math.min(limitOf(budget).calls, limitOf(budget.pool).calls);
  return { ...plus(ask, ask), calls: fewestCalls < 500 ? 2 : 8 };
}

function spentMessage(whose: string, cap: Cap | undefined, ask: Amount, measure: Measure): string {
  return (
    `${whose} of ${describeAmount(limitOf(cap), measure)} has no room for ` +
    `a request that could take ${describeAmount(ask, measure)}.`
  );
}

/** One session's dealings with its budgets. */
export class Tab {
  readonly page: Page;
  /** One for each day on which the session has drawn on a pool. */
  private readonly poolPages = new Map<string, Page>();
  private readonly importedAt = new Map<Page, Amount>();

  constructor(
    private readonly ledger: Ledger,
    private readonly plan: Plan,
    id: string,
    private readonly own: OwnPages,
    private readonly onFault: (error: unknown) => void,
  ) {
    this.page = new Page(ledger.store, sweepScope(plan), keyPart(id));
  }

  /** Throws while the counter or the store is out of reach, with nothing reserved. */
  async reserve(model: string, worst: Charge): Promise<Reservation> {
    const ask = worst.amount;
    for (;;) {
      const { budget, text } = await this.ledger.caps(this.page.scope);
      const refusal = this.refusalUnder(budget, model, worst);
      if (refusal) {
        const { caps } = await this.ledger.view(this.page.scope, []);
        if (caps === text) return refusal;
        continue;
      }

      const pages = budget.pool ? [this.page, this.poolPage(budget.pool)] : [this.page];
      // The store comes before the counter, so that no rebuild can miss a granted request.
      const room = roomFor(ask, budget);
      const short = pages.filter((page) => !page.covers(ask));
      const unseen = pages.slice(1).filter((page) => this.mustImport(page));
      const raising = Promise.all(short.map((page) => page.raise(room)));
      if (!hasCap(budget)) raising.catch(this.onFault);
      else if (short.length > 0 || unseen.length > 0) {
        await raising;
        await Promise.all(unseen.map((page) => this.importOthers(page)));
        continue;
      }

      for (const page of pages) page.held = plus(page.held, ask);
      const release = (): void => {
        for (const page of pages) page.held = minus(page.held, ask);
      };
      const caps = [budget, budget.pool];
      const postings = pages.map((page, at) => ({
        ...page.posting(),
        limits: limitsFor(caps[at], ask),
        caps: at === 0 ? text : undefined,
      }));
      const answer = await this.ledger.counter.post(postings).catch((error) => {
        release();
        throw error;
      });
      if (answer.kind === "posted") {
        for (const page of pages) page.peak = larger(page.peak, page.committed);
        return {
          kind: "granted",
          settle: (charge) => {
            release();
            this.settle(pages, ask, room, charge);
          },
        };
      }

      release();
      this.importedAt.clear();
      if (answer.kind === "wait") return { kind: "wait" };
      if (answer.kind === "spent") {
        const whose = answer.at === 0 ? "The sweep's cap" : `The daily pool ${budget.pool?.name}`;
        const measure = measures.find((name) => name === answer.field) ?? "micros";
        return { kind: "budget", message: spentMessage(whose, caps[answer.at], ask, measure) };
      }
      await this.ledger.view((pages[answer.at] ?? this.page).scope, []);
    }
  }

  /** Tells the counter how the session stands, and that it is alive. */
  async report(): Promise<void> {
    const pages = this.pages();
    for (;;) {
      const answer = await this.ledger.counter.post(pages.map((page) => page.posting()));
      if (answer.kind !== "stale") return;
      await this.ledger.view((pages[answer.at] ?? this.page).scope, []);
    }
  }

  end(state: "finished" | "cut"): void {
    for (const page of this.pages()) page.state = page.spent.calls > 0 ? state : "cut";
  }

  /** After `end`. The counter is told last too, in case it was rebuilt before the store had it. */
  async writeLast(): Promise<void> {
    await this.report().catch(this.onFault);
    await Promise.all(this.pages().map((page) => page.writeLast()));
    await this.report();
  }

  private pages(): Page[] {
    return [this.page, ...this.poolPages.values()];
  }

  /** A session lives in one process, so its own cap needs no counter. */
  private refusalUnder(budget: Budget, model: string, worst: Charge): Reservation | undefined {
    const never = whyNever(budget, model, worst);
    if (never) return { kind: "budget", message: never };
    const bySize = namedCaps(budget).some(([, cap]) => (cap?.usd ?? cap?.tokens) !== undefined);
    if (worst.unknown === "size" && bySize) {
      const message = "Under a cap, a web tool needs a limit: `max_uses` or `max_tool_calls`.";
      return { kind: "unbounded", message };
    }
    const limit = limitOf(budget.session);
    const measure = excess(plus(this.page.spent, worst.amount), limit);
    if (measure) {
      const message = spentMessage("The session's cap", budget.session, worst.amount, measure);
      return { kind: "session-budget", message };
    }
    return excess(plus(this.page.committed, worst.amount), limit) && { kind: "wait" };
  }

  private settle(pages: Page[], ask: Amount, room: Amount, charge?: Charge): void {
    for (const page of pages) {
      if (charge) page.spent = plus(page.spent, charge.amount);
      if (charge?.unknown) page.unknownCalls++;
      // Ahead of need, so that the next request, a little larger, does not wait for the store.
      const next = { micros: ask.micros * 1.25, calls: 2, tokens: ask.tokens * 1.25 };
      if (charge && !page.covers(next)) page.raise(room).catch(this.onFault);
    }
    this.report().catch(this.onFault);
  }

  private poolPage(pool: NonNullable<Budget["pool"]>): Page {
    const scope = poolScope(pool);
    let page = this.poolPages.get(scope.name);
    if (!page) {
      page = new Page(this.ledger.store, scope, `${keyPart(this.plan.id)}.${this.page.id}`);
      this.poolPages.set(scope.name, page);
      if (!this.ledger.counter.shared) this.own.add(page.id);
    }
    return page;
  }

  // Of two processes that each write a ceiling and then list, at least one sees the other's.
  private mustImport(page: Page): boolean {
    return !this.ledger.counter.shared && this.importedAt.get(page) !== page.ceiling;
  }

  private async importOthers(page: Page): Promise<void> {
    const { ceiling } = page;
    await this.ledger.importOthers(page.scope, (id) => this.own.has(id));
    this.importedAt.set(page, ceiling);
  }
}
