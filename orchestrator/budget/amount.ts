import type { Cap } from "../suite/suite.ts";

export const measures = ["micros", "calls", "tokens"] as const;
export type Measure = (typeof measures)[number];

/** Whole numbers, so that sums are exact. `micros` are millionths of a dollar. */
export type Amount = Record<Measure, number>;

export function amountOf(value: (measure: Measure) => number): Amount {
  return { micros: value("micros"), calls: value("calls"), tokens: value("tokens") };
}

export const nothing: Amount = amountOf(() => 0);

export function plus(a: Amount, b: Amount): Amount {
  return amountOf((measure) => a[measure] + b[measure]);
}

export function minus(a: Amount, b: Amount): Amount {
  return amountOf((measure) => a[measure] - b[measure]);
}

export function larger(a: Amount, b: Amount): Amount {
  return amountOf((measure) => Math.max(a[measure], b[measure]));
}

/** The first measure in which the amount passes the limit. */
export function excess(amount: Amount, limit: Amount): Measure | undefined {
  return measures.find((measure) => amount[measure] > limit[measure]);
}

/** Infinite where the cap is silent. */
export function limitOf(cap: Cap = {}): Amount {
  return {
    micros: Math.round((cap.usd ?? Infinity) * 1e6),
    calls: cap.calls ?? Infinity,
    tokens: cap.tokens ?? Infinity,
  };
}

export function isCapped(cap?: Cap): boolean {
  return Object.values(limitOf(cap)).some(Number.isFinite);
}

export function describeAmount(amount: Amount, measure: Measure): string {
  const value = amount[measure];
  if (measure !== "micros") return `${value.toLocaleString("en-US")} ${measure}`;
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: value < 1e5 ? 6 : 2 };
  return `$${(value / 1e6).toLocaleString("en-US", digits)}`;
}
