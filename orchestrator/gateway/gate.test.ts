import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { gatewayForTest, gatewayRig, redisForTest } from "../../tests/support/gateway.ts";
import { redisEnv } from "../../tests/support/services.ts";
import { memoryGate, redisGate } from "./gate.ts";

const sharedRedis = () => redisForTest(redisEnv().SWEEPYARD_REDIS_URL);

describe.each([
  ["in the process", async (leaseMs) => memoryGate(leaseMs)],
  ["on Redis", async (leaseMs) => redisGate(await sharedRedis(), randomUUID(), leaseMs)],
])("a gate %s", (_, openGate) => {
  test("has as many slots as the limit, for each provider", async () => {
    const gate = await openGate(60_000);
    const enter = (ticket, provider = "openai") => gate.enter(provider, ticket, { concurrency: 2 });
    expect([await enter("a"), await enter("b")]).toEqual([undefined, undefined]);
    expect(await enter("c")).toMatchObject({ reason: "full" });
    expect(await enter("c", "anthropic")).toBeUndefined();
    await gate.leave("openai", "a");
    expect(await enter("c")).toBeUndefined();
  });

  test("frees a dead worker's slot", async () => {
    const gate = await openGate(50);
    await gate.enter("openai", "dead", { concurrency: 1 });
    await expect.poll(() => gate.enter("openai", "b", { concurrency: 1 })).toBeUndefined();
  });

  test("spaces requests by the rate", async () => {
    const gate = await openGate(60_000);
    expect(await gate.enter("openai", "a", { requestsPerMinute: 0.1 })).toBeUndefined();
    const closed = await gate.enter("openai", "b", { requestsPerMinute: 0.1 });
    expect(closed.reason).toBe("rate");
    expect(closed.waitMs).toBeGreaterThan(500_000);
  });

  test("never shortens a pause", async () => {
    const gate = await openGate(60_000);
    await gate.pause("openai", 600_000);
    await gate.pause("openai", 1);
    expect(await gate.pausedForMs("openai")).toBeGreaterThan(500_000);
    expect(await gate.enter("openai", "a", {})).toMatchObject({ reason: "paused" });
    expect(await gate.pausedForMs("anthropic")).toBe(0);
  });
});

test("workers share a provider's limit on concurrency", async () => {
  const limits = { concurrency: 3 };
  const { open, mock, store, gateway } = await gatewayRig(
    () => ({ hold: 30 }),
    { limits },
    { redis: await sharedRedis() },
  );
  const workers = [gateway, gatewayForTest({ store, redis: await sharedRedis() })];
  await Promise.all(Array.from({ length: 12 }, (_, at) => open({ via: workers[at % 2] }).call()));
  expect(mock.bill.calls).toBe(12);
  expect(mock.load.most).toBeLessThanOrEqual(3);
});

test("an exhausted quota parks every worker's requests, and lets the other provider go on", async () => {
  let exhausted = true;
  const quota = {
    status: 429,
    error: { code: "insufficient_quota" },
    headers: { "retry-after": "1" },
  };
  const { open, store, plan } = await gatewayRig(
    ({ path }) => (exhausted && path.endsWith("responses") ? quota : {}),
    // Room for one reservation, which a parked request must not keep.
    { budget: { usd: 0.02 } },
    { redis: await sharedRedis() },
  );
  const other = gatewayForTest({ store, redis: await sharedRedis() });
  const parked = [];
  const meter = open({ provider: "openai", onParked: (is) => parked.push(is) });
  const answer = meter.call();
  await expect.poll(() => other.pausedUntil("openai")).toBeDefined();
  expect((await open({ via: other }).call()).status).toBe(200);

  exhausted = false;
  expect((await answer).status).toBe(200);
  expect([parked[0], parked.at(-1)]).toEqual([true, false]);
  expect(meter.waitedMs()).toBeGreaterThanOrEqual(990);
  expect(await meter.close()).toMatchObject({ calls: 1, stop: undefined });
  expect((await other.spend(plan)).calls).toBe(2);
});
