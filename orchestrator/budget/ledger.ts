import * as z from "zod";
import type { Plan } from "../plan/plan.ts";
import { hashOf } from "../store/hash.ts";
import { sweepPrefix } from "../store/layout.ts";
import { jsonLines, readRecord, stampedName } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { type Budget, budgetSchema } from "../suite/suite.ts";
import type { Counter, SessionRow, View } from "./counter.ts";
import { type Entry, listEntries } from "./entries.ts";
import { rowOf } from "./rows.ts";
import { poolScope, type Scope, sweepScope } from "./scopes.ts";

/** A sweep's caps, with their text as the counter has it. */
export interface Caps {
  budget: Budget;
  text: string;
}

const capsRecordSchema = z.object({ format: z.literal(1), budget: budgetSchema });

function capsPrefix(plan: Plan): string {
  return `${sweepPrefix(plan.id, "spend")}caps/`;
}

function sessionRow(entry: Entry): SessionRow {
  return { id: entry.id, row: rowOf(entry), live: entry.state === "open" };
}

/** Keeps the counter built from the store, which is the truth. */
export class Ledger {
  private readonly builds = new Map<string, Promise<void>>();
  private readonly known = new Map<string, Caps>();
  private readonly imported = new Map<string, number>();

  constructor(
    readonly store: Store,
    readonly counter: Counter,
  ) {}

  async setBudget(plan: Plan, budget: Budget, rebuild = false): Promise<void> {
    const scope = sweepScope(plan);
    const stored = await this.storedBudget(plan);
    if (hashOf(stored.budget) !== hashOf(budget)) {
      const name = `${String(stored.changes + 1).padStart(6, "0")}_${stampedName()}.json`;
      await this.store.put(capsPrefix(plan) + name, jsonLines([{ format: 1, budget }]));
    }
    if (rebuild) await this.counter.drop(scope.name);
    if (rebuild && budget.pool) await this.counter.drop(poolScope(budget.pool).name);
    await this.view(scope, []);
    await this.counter.setCaps(scope.name, JSON.stringify(budget));
    this.known.delete(scope.name);
  }

  /** As last seen. The counter refuses a post that was made under other caps. */
  async caps(scope: Scope): Promise<Caps> {
    return this.known.get(scope.name) ?? this.remember(scope, await this.view(scope, []));
  }

  /** Builds the scope first if it has to. */
  async view(scope: Scope, fields: string[]): Promise<View> {
    for (;;) {
      const view = await this.counter.view(scope.name, fields);
      if (view) {
        if (scope.plan && this.known.get(scope.name)?.text !== view.caps)
          this.remember(scope, view);
        return view;
      }
      const build =
        this.builds.get(scope.name) ??
        this.build(scope).finally(() => this.builds.delete(scope.name));
      this.builds.set(scope.name, build);
      await build;
    }
  }

  /** Without Redis, the store is the only place where other processes' spending shows. */
  async importOthers(scope: Scope, isOwn: (id: string) => boolean): Promise<void> {
    await this.view(scope, []);
    for (const entry of await listEntries(this.store, scope.prefix)) {
      const key = scope.name + entry.id;
      if (isOwn(entry.id) || entry.number <= (this.imported.get(key) ?? 0)) continue;
      this.imported.set(key, entry.number);
      await this.counter.post([{ ...sessionRow(entry), scope: scope.name, limits: [] }]);
    }
  }

  private remember(scope: Scope, view: View): Caps {
    const caps = { budget: budgetSchema.parse(JSON.parse(view.caps)), text: view.caps };
    this.known.set(scope.name, caps);
    return caps;
  }

  private async build(scope: Scope): Promise<void> {
    const token = await this.counter.draft(scope.name);
    if (token === undefined) return;
    const [entries, stored] = await Promise.all([
      listEntries(this.store, scope.prefix),
      scope.plan && this.storedBudget(scope.plan),
    ]);
    const caps = JSON.stringify(stored?.budget ?? {});
    await this.counter.build(scope.name, token, caps, entries.map(sessionRow));
  }

  private async storedBudget(plan: Plan): Promise<{ budget: Budget; changes: number }> {
    const keys = await this.store.list(capsPrefix(plan));
    const latest = keys.at(-1);
    const record = latest ? await readRecord(this.store, latest, capsRecordSchema) : undefined;
    return { budget: record?.budget ?? plan.budget, changes: keys.length };
  }
}
