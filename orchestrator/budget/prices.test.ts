import { calcPrice } from "@pydantic/genai-prices";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadTariff } from "./prices.ts";
import { firstRequest, worstCase } from "./worst-case.ts";

const models = [
  ["anthropic", "claude-sonnet-5-5"],
  ["anthropic", "claude-sonnet-4-5"],
  ["openai", "gpt-5.5"],
];
const tokens = fc.integer({ min: 0, max: 50_000 });
const none = { input: 0, cacheRead: 0, cacheWrite: 0, longCacheWrite: 0, output: 0, searches: 0 };

function calls(provider, scale) {
  return fc
    .tuple(tokens, tokens, tokens, tokens, tokens)
    .map(([input, read, short, long, output]) => {
      const writes =
        provider === "anthropic" ? { cacheWrite: short + long, longCacheWrite: long } : {};
      return { ...none, input, cacheRead: read * scale, output, ...writes };
    });
}

test.each(models)(
  "%s %s costs what the library says, long prompts included",
  async (provider, model) => {
    const tariff = await loadTariff(provider, model, {});
    const property = fc.property(calls(provider, 8), (call) => {
      const usage = {
        input_tokens: call.input + call.cacheRead + call.cacheWrite,
        cache_read_tokens: call.cacheRead,
        cache_write_tokens: call.cacheWrite,
        cache_write_1h_tokens: call.longCacheWrite,
        output_tokens: call.output,
      };
      expect(tariff.cost(call) / 1e6).toBeCloseTo(
        calcPrice(usage, model, { providerId: provider }).total_price,
        9,
      );
    });
    fc.assert(property, { seed: 1 });
  },
);

test.each(models)("no call to %s %s costs more than its worst case", async (provider, model) => {
  const tariff = await loadTariff(provider, model, {});
  const property = fc.property(
    calls(provider, model.endsWith("4-5") ? 1 : 8),
    fc.boolean(),
    (call, regional) => {
      const input = call.input + call.cacheRead + call.cacheWrite;
      const demand = {
        input,
        output: call.output,
        passes: 1,
        searches: 0,
        longCache: call.longCacheWrite > 0,
        regional,
      };
      expect(worstCase(demand, tariff).amount.micros + 1e-6).toBeGreaterThanOrEqual(
        tariff.cost({ ...call, regional }),
      );
    },
  );
  fc.assert(property, { seed: 1 });
});

test("a dearer tier raises the worst case, whether asked for or seen", async () => {
  const tariff = await loadTariff("openai", "gpt-5.5", {});
  const demand = firstRequest({ host: "codex", model: "gpt-5.5" });
  const standard = worstCase(demand, tariff).amount.micros;
  expect(worstCase({ ...demand, tier: "priority" }, tariff).amount.micros).toBe(2.5 * standard);
  expect(worstCase(demand, tariff, { tier: "priority" }).amount.micros).toBe(2.5 * standard);
  expect(worstCase({ ...demand, tier: "flex" }, tariff).amount.micros).toBe(standard);
});

test("an unlisted model or tier has no price, and an override gives one", async () => {
  const call = { ...none, input: 10, output: 1 };
  expect((await loadTariff("openai", "constructor", {})).cost(call)).toBeNull();
  expect((await loadTariff("openai", "gpt-5.5", {})).cost({ ...call, tier: "new" })).toBeNull();
  const prices = { "gpt-5.5": { input: 1, output: 7 } };
  expect((await loadTariff("openai", "gpt-5.5", prices)).cost(call)).toBe(17);
});

test.each([
  ["gpt-5.4", 1.1],
  ["gpt-6-sol", 1.1],
  ["gpt-5.2", 1],
  ["gpt-5-mini", 1],
])("in a region, %s costs %d times as much", async (model, factor) => {
  const { cost } = await loadTariff("openai", model, {});
  const call = { ...none, input: 1_000, output: 100 };
  expect(cost({ ...call, regional: true }) / cost(call)).toBeCloseTo(factor);
});
