import type { Store } from "../store/store.ts";
import { type Amount, excess, larger, nothing, plus } from "./amount.ts";
import type { Posting } from "./counter.ts";
import { type Entry, writeEntry } from "./entries.ts";
import { rowOf } from "./rows.ts";
import type { Scope } from "./scopes.ts";

/**
 * One session's share of one scope. It never holds more than a ceiling that is already in the
 * store, so a counter that is rebuilt from the store can only count too much.
 */
export class Page {
  spent = nothing;
  held = nothing;
  unknownCalls = 0;
  state: Entry["state"] = "open";
  /** The most that it has spent and held at once. */
  peak = nothing;
  /** The ceiling in the store. */
  ceiling = nothing;
  private entries = 0;
  private isWrittenOut = false;
  private writing: Promise<void> | undefined;

  constructor(
    private readonly store: Store,
    readonly scope: Scope,
    readonly id: string,
    public block?: string,
  ) {}

  get committed(): Amount {
    return plus(this.spent, this.held);
  }

  covers(ask: Amount): boolean {
    return !excess(plus(this.committed, ask), this.ceiling);
  }

  /** Raises the ceiling to leave this much room, or joins a write under way. */
  raise(room: Amount): Promise<void> {
    this.writing ??= this.write(larger(this.ceiling, plus(this.committed, room))).finally(() => {
      this.writing = undefined;
    });
    return this.writing;
  }

  /** Gives back what the last ceiling left unspent. */
  async writeLast(): Promise<void> {
    if (this.entries > 0 && !this.isWrittenOut) await this.write(this.peak);
    this.isWrittenOut = true;
  }

  posting(): Posting {
    const { state, block, spent, unknownCalls } = this;
    const row = rowOf({ state, block, spent, unknownCalls, ceiling: this.peak }, this.held);
    return { scope: this.scope.name, id: this.id, row, live: state === "open", limits: [] };
  }

  private async write(ceiling: Amount): Promise<void> {
    const { id, state, block, spent, unknownCalls } = this;
    const entry = { id, number: ++this.entries, state, block, spent, unknownCalls, ceiling };
    await writeEntry(this.store, this.scope.prefix, entry);
    this.ceiling = ceiling;
  }
}
