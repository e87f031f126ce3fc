import { randomBytes } from "node:crypto";
import { cellAt, type Plan } from "../plan/plan.ts";
import { slug, sweepPrefix } from "../store/layout.ts";
import type { Store } from "../store/store.ts";
import { type Receipt, type Status, statusSchema } from "./receipt.ts";

/** What a key says of an attempt, so that a listing is enough to resume a sweep. */
export interface Attempt {
  id: string;
  cell: number;
  attempt: number;
  /** `open` has started and has no receipt: it is running, or its worker died. */
  status: Status | "open";
  costUsd: number | null;
  key: string;
}

export function newAttemptId(cell: number, attempt: number): string {
  return `${cell}-${attempt}-${randomBytes(4).toString("hex")}`;
}

function cellFolder(plan: Plan, number: number): string {
  const cell = cellAt(plan, number);
  const names = [cell.case.id, cell.arm.name, cell.model.name].map(slug);
  return `${[String(number).padStart(6, "0"), ...names, cell.rep].join("_")}/`;
}

export function startedKey(plan: Plan, cell: number, id: string): string {
  return `${sweepPrefix(plan.id, "started")}${cellFolder(plan, cell)}${id}.json`;
}

export function evidenceKey(plan: Plan, cell: number, id: string): string {
  return `${sweepPrefix(plan.id, "evidence")}${cellFolder(plan, cell)}${id}.tar.gz`;
}

export function receiptKey(plan: Plan, receipt: Receipt): string {
  const paidHere = receipt.reusedFrom ? 0 : receipt.costUsd;
  const cost = paidHere === null ? "unknown" : Math.round(paidHere * 1e6);
  const name = `${receipt.id}_${receipt.status}_${cost}.json`;
  return `${sweepPrefix(plan.id, "receipts")}${cellFolder(plan, receipt.cell)}${name}`;
}

const keyPattern = /\/((\d+)-(\d+)-[0-9a-f]+)(?:_([a-z-]+)_(\d+|unknown))?\.json$/;

function attemptAt(key: string): Attempt[] {
  const [, id, cell, attempt, status, cost] = keyPattern.exec(key) ?? [];
  if (!id) return [];
  return [
    {
      id,
      cell: Number(cell),
      attempt: Number(attempt),
      status: status ? statusSchema.parse(status) : "open",
      costUsd: cost && cost !== "unknown" ? Number(cost) / 1e6 : null,
      key,
    },
  ];
}

/** Every attempt of a sweep, or of one of its cells, by cell and then in order. */
export async function listAttempts(store: Store, plan: Plan, cell?: number): Promise<Attempt[]> {
  const folder = cell === undefined ? "" : cellFolder(plan, cell);
  const listings = await Promise.all([
    store.list(sweepPrefix(plan.id, "started") + folder),
    store.list(sweepPrefix(plan.id, "receipts") + folder),
  ]);
  const byId = new Map(
    listings
      .flat()
      .flatMap(attemptAt)
      .map((attempt) => [attempt.id, attempt]),
  );
  return [...byId.values()].sort(inOrder);
}

type Placed = Pick<Attempt, "cell" | "attempt" | "id">;

export function inOrder(a: Placed, b: Placed): number {
  return a.cell - b.cell || a.attempt - b.attempt || (a.id < b.id ? -1 : 1);
}
