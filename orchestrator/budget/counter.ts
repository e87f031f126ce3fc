import type { Row } from "./rows.ts";

export interface SessionRow {
  id: string;
  row: Row;
  /** Starts or renews the row's lease. A row whose lease runs out belongs to a dead worker. */
  live: boolean;
}

/** The total of `field`, with what is held of it, must stay within `cap`. */
export interface Limit {
  field: string;
  cap: number;
  /** The part of the row's held amount that is being asked for. */
  ask: number;
}

export interface Posting extends SessionRow {
  /** A sweep, or a pool on one day. */
  scope: string;
  limits: Limit[];
  /** The caps that the limits came from. They must still be the ones in force. */
  caps?: string;
}

/**
 * `wait`: it would fit but for what live sessions hold. `spent`: it would not.
 * `stale`: the scope is not built, or has other caps. `at` is the posting's place in the list.
 */
export type Answer =
  { kind: "posted" } | { kind: "wait" | "spent" | "stale"; at: number; field?: string };

export interface View {
  caps: string;
  totals: Row;
  live: Row[];
}

/**
 * Running totals, which the store can always rebuild. A session posts its whole row each time, so
 * a post that is lost or repeated does no harm. A scope that is not built accepts nothing.
 */
export interface Counter {
  /** Whether other processes see the same totals. */
  readonly shared: boolean;
  /** Replaces all of the rows, or none. */
  post(postings: Posting[]): Promise<Answer>;
  /** None if the scope is not built. */
  view(scope: string, fields: string[]): Promise<View | undefined>;
  /** A token for `build`, to take before reading the store. None if the scope is built. */
  draft(scope: string): Promise<string | undefined>;
  /** Does nothing if the scope was built or wiped since the token was taken. */
  build(scope: string, token: string, caps: string, rows: SessionRow[]): Promise<void>;
  setCaps(scope: string, caps: string): Promise<void>;
  drop(scope: string): Promise<void>;
}
