import { randomUUID } from "node:crypto";
import type { Answer, Counter, Limit, Posting, SessionRow } from "./counter.ts";
import { heldSuffix, type Row, totalOf } from "./rows.ts";

class Tally {
  readonly totals: Row = {};
  private readonly rows = new Map<string, Row>();
  private readonly leases = new Map<string, number>();

  constructor(
    public caps: string,
    private readonly leaseMs: number,
  ) {}

  put({ id, row, live }: SessionRow): void {
    const old = this.rows.get(id) ?? {};
    for (const field of Object.keys({ ...old, ...row })) {
      this.totals[field] = (this.totals[field] ?? 0) - (old[field] ?? 0) + (row[field] ?? 0);
    }
    this.rows.set(id, row);
    if (live) this.leases.set(id, Date.now() + this.leaseMs);
    else this.leases.delete(id);
  }

  leased(live: boolean, except?: string): Row[] {
    const now = Date.now();
    return [...this.leases]
      .filter(([id, until]) => until > now === live && id !== except)
      .map(([id]) => this.rows.get(id) ?? {});
  }

  obstacle({ id, row }: Posting, { field, cap, ask }: Limit): "wait" | "spent" | undefined {
    const old = this.rows.get(id) ?? {};
    const after = (name: string): number =>
      (this.totals[name] ?? 0) - (old[name] ?? 0) + (row[name] ?? 0);
    if (after(field) + after(field + heldSuffix) <= cap) return undefined;
    const lost = totalOf(this.leased(false, id))[field + heldSuffix] ?? 0;
    return after(field) + lost + ask > cap ? "spent" : "wait";
  }
}

export function memoryCounter(leaseMs: number): Counter {
  const tallies = new Map<string, Tally>();
  const drafts = new Map<string, string>();
  return {
    shared: false,
    async post(postings) {
      let answer: Answer = { kind: "posted" };
      for (const [at, posting] of postings.entries()) {
        const tally = tallies.get(posting.scope);
        if (!tally || (posting.caps ?? tally.caps) !== tally.caps) return { kind: "stale", at };
        for (const limit of posting.limits) {
          const kind = tally.obstacle(posting, limit);
          if (kind && answer.kind !== "spent") answer = { kind, at, field: limit.field };
        }
      }
      if (answer.kind !== "posted") return answer;
      for (const posting of postings) tallies.get(posting.scope)?.put(posting);
      return answer;
    },
    async view(scope, fields) {
      const tally = tallies.get(scope);
      if (!tally) return undefined;
      const totals = Object.fromEntries(fields.map((field) => [field, tally.totals[field] ?? 0]));
      return { caps: tally.caps, totals, live: tally.leased(true) };
    },
    async draft(scope) {
      if (!tallies.has(scope) && !drafts.has(scope)) drafts.set(scope, randomUUID());
      return drafts.get(scope);
    },
    async build(scope, token, caps, rows) {
      if (drafts.get(scope) !== token) return;
      const tally = new Tally(caps, leaseMs);
      for (const row of rows) tally.put(row);
      tallies.set(scope, tally);
      drafts.delete(scope);
    },
    async setCaps(scope, caps) {
      const tally = tallies.get(scope);
      if (tally) tally.caps = caps;
    },
    async drop(scope) {
      tallies.delete(scope);
      drafts.delete(scope);
    },
  };
}
