import type { Agent } from "../../runner-image/protocol/request.ts";
import type { Amount } from "./amount.ts";
import type { Billable, Service, Tariff } from "./prices.ts";

/** The most that a request can use, read from the request alone. */
export interface Demand extends Service {
  /** Infinite when the request does not show its size, as with a PDF or a stored response. */
  input: number;
  output: number;
  /** How often the provider may run the model for it. Infinite when the request sets no limit. */
  passes: number;
  searches: number;
  longCache: boolean;
}

/** What a call takes from the budget. A measure that cannot be bounded is 0, and is named. */
export interface Charge {
  amount: Amount;
  unknown?: "price" | "size";
}

const largestContextWindow = 1_050_000;

/** The largest output limit that a host sends, and the limit of a request that sends none. */
export function longestOutput(model: string): number {
  return /^gpt-5-pro/.test(model) ? 272_000 : 128_000;
}

/** Rounded up, except for the noise of floating point. */
function wholeMicros(cost: number): number {
  return Math.max(0, Math.ceil(cost - 1e-6));
}

export function chargeFor(call: Billable, cost: number | null): Charge {
  const tokens = call.input + call.cacheRead + call.cacheWrite + call.output;
  const amount = { micros: wholeMicros(cost ?? 0), calls: 1, tokens };
  return cost === null ? { amount, unknown: "price" } : { amount };
}

/** `seen` is how earlier calls were served, since an account's settings can raise the price. */
export function worstCase(demand: Demand, tariff: Tariff, seen: Service = {}): Charge {
  if (demand.passes === Infinity) {
    return { amount: { micros: 0, calls: 1, tokens: 0 }, unknown: "size" };
  }
  // The library rounds some windows down: 1,050,000 to 1,000,000.
  const window = tariff.contextWindow ? tariff.contextWindow * 1.05 : largestContextWindow;
  const prompt = Math.ceil(Math.min(demand.input, window));
  const base = {
    input: 0,
    cacheRead: 0,
    cacheWrite: 0,
    longCacheWrite: 0,
    output: demand.output,
    searches: 0,
    regional: demand.regional || seen.regional,
  };
  const ways: Billable[] = [undefined, demand.tier, seen.tier].flatMap((tier) => [
    { ...base, tier, input: prompt },
    { ...base, tier, cacheRead: prompt },
    { ...base, tier, cacheWrite: prompt, longCacheWrite: demand.longCache ? prompt : 0 },
  ]);
  const costs = ways.map((way) => tariff.cost({ ...way, searches: demand.searches }));
  const known = costs.filter((cost) => cost !== null);
  const amount = {
    micros: wholeMicros(Math.max(0, ...known) * demand.passes),
    calls: 1,
    tokens: (prompt + demand.output) * demand.passes,
  };
  return known.length < costs.length ? { amount, unknown: "price" } : { amount };
}

export function sendsOutputLimit(host: Agent["host"]): boolean {
  return host !== "codex";
}

/** A host's first request, which is the smallest that a session makes. */
export function firstRequest({ host, model, maxOutputTokens }: Agent): Demand {
  const output = (sendsOutputLimit(host) && maxOutputTokens) || longestOutput(model);
  return { input: 60_000, output, passes: 1, searches: 0, longCache: false };
}
