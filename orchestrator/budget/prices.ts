import type { ModelPrice } from "@pydantic/genai-prices";
import type { Provider } from "../../runner-image/protocol/request.ts";
import type { Usage } from "../gateway/usage.ts";
import type { Suite } from "../suite/suite.ts";

/** A way of serving a request that changes its price. */
export interface Service {
  /** Such as `priority`, `fast` or `flex`. */
  tier?: string;
  /** Kept within one country. */
  regional?: boolean;
}

/** The tokens of one run of the model. */
export interface Pass extends Usage {
  /** The part of `cacheWrite` that is kept for an hour. */
  longCacheWrite: number;
}

/** All that a call is charged for. */
export interface Billable extends Pass, Service {
  searches: number;
  /** Its tokens by pass, where the provider lists them. Each is a long prompt or not by itself. */
  passes?: Pass[];
}

export interface Tariff {
  contextWindow: number | undefined;
  /** In millionths of a dollar, and null when the price is not known. */
  cost(call: Billable): number | null;
}

const regionalSurcharge = 1.1;
/** OpenAI's models from before March 2026 cost the same in every region. */
const sameEverywhere = /^(gpt-[34]|gpt-5(\.[1-3])?(-|$)|o\d)/;
const dollarsPerThousandSearches = 10;
const standardTiers = ["auto", "default", "standard", "standard_only"];

/** A model's prices as they are now. The library takes a while to load, so it is loaded here. */
export async function loadTariff(
  provider: Provider,
  model: string,
  overrides: Suite["prices"],
): Promise<Tariff> {
  const { calcPrice } = await import("@pydantic/genai-prices");
  const id = baseModelId(model);
  const listed = calcPrice({}, id, { providerId: provider });
  const override = [model, id].map((name) => new Map(Object.entries(overrides)).get(name));
  const stated = override.find(Boolean);

  function ratesAt(tier = "default"): ModelPrice | undefined {
    if (stated) return ratesOf(stated, provider);
    if (standardTiers.includes(tier)) return listed?.model_price;
    // Asked for a tier that it lacks, the library would answer with the standard price.
    if (!listed?.model.price_variants?.some(({ when }) => when.service_tier === tier)) return;
    const priceContext = { service_tier: tier };
    return calcPrice({}, id, { providerId: provider, priceContext })?.model_price;
  }

  return {
    contextWindow: listed?.model.context_window,
    cost(call) {
      const rates = ratesAt(call.tier);
      if (rates?.input_mtok === undefined || rates.output_mtok === undefined) return null;
      const tokens = (call.passes ?? [call]).reduce((sum, pass) => sum + costAt(rates, pass), 0);
      const searchRate = rateOf(rates.web_searches_kcount ?? dollarsPerThousandSearches, 0);
      const surcharged = call.regional && !stated && !sameEverywhere.test(id);
      return (tokens + call.searches * searchRate * 1_000) * (surcharged ? regionalSurcharge : 1);
    },
  };
}

/** Without a proxy's `vendor/` before it, or Claude Code's `[1m]` after it. */
export function baseModelId(model: string): string {
  return model.replace(/^.*\//, "").replace(/\[1m\]$/i, "");
}

function ratesOf(price: Suite["prices"][string], provider: Provider): ModelPrice {
  const isAnthropic = provider === "anthropic";
  const cacheWrite = price.cacheWrite ?? price.input * (isAnthropic ? 1.25 : 1);
  return {
    input_mtok: price.input,
    output_mtok: price.output,
    cache_read_mtok: price.cacheRead,
    cache_write_mtok: cacheWrite,
    cache_write_1h_mtok: Math.max(cacheWrite, 2 * price.input),
  };
}

/** A long prompt moves its whole pass to a higher rate. */
function rateOf(price: NonNullable<ModelPrice[string]>, prompt: number): number {
  if (typeof price === "number") return price;
  return price.tiers.findLast(({ start }) => prompt > start)?.price ?? price.base;
}

function costAt(rates: ModelPrice, pass: Pass): number {
  const prompt = pass.input + pass.cacheRead + pass.cacheWrite;
  const rate = (name: string, otherwise: number) => rateOf(rates[name] ?? otherwise, prompt);
  const input = rate("input_mtok", 0);
  const cacheWrite = rate("cache_write_mtok", input);
  return (
    pass.input * input +
    pass.cacheRead * rate("cache_read_mtok", input) +
    (pass.cacheWrite - pass.longCacheWrite) * cacheWrite +
    pass.longCacheWrite * rate("cache_write_1h_mtok", cacheWrite) +
    pass.output * rate("output_mtok", 0)
  );
}
