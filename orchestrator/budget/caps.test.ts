import { describe, expect, onTestFinished, test, vi } from "vitest";
import { tempFolder } from "../../tests/support/folders.ts";
import {
  gatewayForTest,
  gatewayRig,
  latch,
  meteredPlan,
  redisForTest,
} from "../../tests/support/gateway.ts";
import { privateRedis, redisEnv } from "../../tests/support/services.ts";
import { FolderStore } from "../store/folder-store.ts";
import { readPoolSpend, readSpend } from "./spend.ts";

/** One cent, against a worst case of about one and a half. */
const cent = { usage: { input: 0, output: 1000 } };
const pool = { name: "Night shift", usd: 0.1, timeZone: "Asia/Tokyo" };

async function exhaust(meter) {
  while ((await meter.call()).status === 200);
  return meter.close();
}

class FailingStore extends FolderStore {
  down = false;
  put(key, content) {
    return this.down ? Promise.reject(new Error("The store is down.")) : super.put(key, content);
  }
}

describe.each([
  ["in the process", async () => ({})],
  ["on Redis", async () => ({ redis: await redisForTest(redisEnv().SWEEPYARD_REDIS_URL) })],
])("%s", (_, counter) => {
  test.each([
    [{ usd: 0.1 }, 9],
    [{ calls: 7 }, 7],
    [{ tokens: 10_000 }, 7],
  ])("sessions at once wait for each other, and stop at %j", async (budget, calls) => {
    const { open, mock } = await gatewayRig(
      () => ({ ...cent, hold: 5 }),
      { budget },
      await counter(),
    );
    const meterings = await Promise.all(Array.from({ length: 12 }, () => exhaust(open())));
    expect(mock.bill.calls).toBe(calls);
    expect(new Set(meterings.map(({ stop }) => stop.kind))).toEqual(new Set(["budget"]));
  });

  test("a session's cap stops that session alone, even with calls in parallel", async () => {
    const { open, mock } = await gatewayRig(
      () => cent,
      { budget: { session: { usd: 0.04 } } },
      await counter(),
    );
    const meter = open();
    await Promise.all(Array.from({ length: 6 }, () => meter.call()));
    expect(mock.bill.calls).toBe(3);
    expect((await meter.close()).stop.kind).toBe("session-budget");
    expect((await open().call()).status).toBe(200);
  });

  test("two sweeps in two processes share a pool, which renews at its own midnight", async () => {
    vi.useFakeTimers({
      toFake: ["Date"],
      now: new Date("2027-01-01T14:50:00Z"),
      shouldAdvanceTime: true,
    });
    onTestFinished(() => vi.useRealTimers());
    const { open, mock, store } = await gatewayRig(
      () => cent,
      { budget: { pool } },
      { ...(await counter()), leaseMs: 300 },
    );
    const via = gatewayForTest({ store, ...(await counter()), leaseMs: 300 });
    const plan = meteredPlan({ baseUrl: mock.baseUrl, id: "other", budget: { pool } });
    const meterings = await Promise.all([exhaust(open()), exhaust(open({ via, plan }))]);
    expect(meterings[0].stop.message).toMatch(/^The daily pool Night shift of \$0.10 has no room/);
    expect(mock.bill.calls).toBeLessThanOrEqual(9);
    // Without Redis, each may have stopped at the other's ceiling, which has since been given back.
    await exhaust(open());
    expect(mock.bill.calls).toBe(9);

    await expect.poll(() => readPoolSpend(store, pool)).toMatchObject({ usd: 0.09, calls: 9 });

    vi.setSystemTime(new Date("2027-01-01T15:00:00Z"));
    expect(await readPoolSpend(store, pool)).toMatchObject({ usd: 0 });
    await exhaust(open());
    expect(mock.bill.calls).toBe(18);
  });

  test("a raised cap counts what was spent under the old one", async () => {
    const { open, mock, store, plan } = await gatewayRig(
      () => cent,
      { budget: { calls: 2 } },
      await counter(),
    );
    await exhaust(open());
    const next = gatewayForTest({ store, ...(await counter()) });
    await next.loadBudget(plan, { calls: 5 }, { rebuild: true });
    await exhaust(open({ via: next }));
    expect(mock.bill.calls).toBe(5);
  });

  test.each([
    [{}, /no cap/],
    [{ usd: 1 }, /needs a price/],
  ])("nothing is sent for an unpriced model under %j", async (budget, message) => {
    const { open, mock } = await gatewayRig(undefined, { budget, prices: {} }, await counter());
    expect((await exhaust(open())).stop.message).toMatch(message);
    expect(mock.requests).toEqual([]);
  });
});

test("caps that one process sets hold in the others", async () => {
  const url = redisEnv().SWEEPYARD_REDIS_URL;
  const { open, mock, store, plan } = await gatewayRig(
    () => cent,
    {},
    { redis: await redisForTest(url) },
  );
  const meter = open();
  await meter.call();
  await gatewayForTest({ store, redis: await redisForTest(url) }).loadBudget(plan, { calls: 3 });
  await exhaust(meter);
  expect(mock.bill.calls).toBe(3);
});

test.each(["wiped", "rolled back"])(
  "the cap holds when a worker dies and Redis is %s",
  async (fate) => {
    const service = await privateRedis();
    const connect = () => redisForTest(service.env.SWEEPYARD_REDIS_URL);
    const [doomed, admin] = [await connect(), await connect()];
    await admin.config("SET", "appendonly", "yes");
    const store = new FailingStore(tempFolder());
    const { open, mock, plan, gateway } = await gatewayRig(
      ({ number }) => ({ ...cent, hold: number === 5 ? latch().opened : 0 }),
      { budget: { usd: 0.2 } },
      { redis: doomed, store, leaseMs: 200 },
    );
    await gateway.loadBudget(plan, plan.budget);
    const [key] = await admin.keys("*:budget:*");
    const earlier = await admin.hgetall(key);

    const meter = open();
    for (let calls = 0; calls < 5; calls++) await meter.call();
    void meter.call();
    await expect.poll(() => mock.bill.calls).toBe(6);
    doomed.disconnect();
    store.down = true;
    await admin.flushall();
    if (fate === "rolled back") {
      await admin.hset(key, earlier);
      await service.stop();
      await service.start();
      expect(await (await connect()).hgetall(key)).toEqual(earlier);
    }

    const via = gatewayForTest({
      store: new FolderStore(store.location),
      redis: await connect(),
      leaseMs: 200,
    });
    await exhaust(open({ via }));
    expect(mock.bill.usd).toBeLessThanOrEqual(0.2);
    expect(mock.bill.usd).toBeGreaterThan(0.14);
  },
);

test("a live session waits out a restart of Redis, and then counts exactly", async () => {
  const service = await privateRedis();
  const redis = await redisForTest(service.env.SWEEPYARD_REDIS_URL);
  const { open, mock, gateway, plan } = await gatewayRig(
    () => cent,
    { budget: { calls: 4 } },
    { redis },
  );
  const meter = open();
  await meter.call();
  await service.stop("KILL");
  const done = exhaust(meter);
  await expect.poll(() => gateway.logs.join()).toContain("out of reach");
  expect(mock.bill.calls).toBe(1);
  await service.start();
  expect(await done).toMatchObject({ calls: 4, stop: { kind: "budget" } });
  expect(await gateway.spend(plan)).toMatchObject({ usd: 0.04, reservedUsd: 0 });
});

test("in an outage of the store a new session waits, and a finished one is recorded later", async () => {
  const store = new FailingStore(tempFolder());
  const { open, mock, plan } = await gatewayRig(() => cent, {}, { store });
  const finished = open();
  await finished.call();
  store.down = true;
  const waiting = open();
  const answer = waiting.call();
  expect(await finished.close()).toMatchObject({ calls: 1, costUsd: 0.01 });
  expect(mock.bill.calls).toBe(1);

  store.down = false;
  await answer;
  await waiting.close();
  await expect.poll(() => readSpend(store, plan)).toMatchObject({ usd: 0.02, reservedUsd: 0 });
});

test("cheap calls write to the store only now and then", async () => {
  const { open, store } = await gatewayRig();
  const meter = open();
  for (let calls = 0; calls < 30; calls++) await meter.call();
  await meter.close();
  expect((await store.list("sweeps/sweep/spend/")).length).toBeLessThanOrEqual(7);
});
