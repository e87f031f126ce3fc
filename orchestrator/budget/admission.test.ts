import pMap from "p-map";
import { describe, expect, test, vi } from "vitest";
import { gatewayForTest, gatewayRig, redisForTest } from "../../tests/support/gateway.ts";
import { redisEnv } from "../../tests/support/services.ts";

const cent = () => ({ usage: { input: 0, output: 1000 } });
const onRedis = async () => ({ redis: await redisForTest(redisEnv().SWEEPYARD_REDIS_URL) });

/** Runs a cell as a worker would. The second arm costs twice as much as the first. */
async function runCell({ open, plan }, via, cell) {
  const id = `${cell}-1-ab`;
  const admission = await vi.waitUntil(
    async () => {
      const answer = await via.admit(plan, cell, id);
      return answer !== "wait" && answer;
    },
    { interval: 5, timeout: 60_000 },
  );
  if (admission === "spent") return "spent";
  const meter = open({ via, id });
  for (let calls = 0; calls <= cell % 2; calls++) await meter.call();
  const { stop } = await meter.close();
  await via.leave(plan, cell, id);
  return stop ? "cut" : "completed";
}

describe.each([
  ["in the process", async () => ({}), 1],
  ["on Redis", onRedis, 3],
])("%s", (_, counter, workerCount) => {
  test.each([1, 16])(
    "%i at a time, whole blocks use 90% of the cap and none is cut",
    async (concurrency) => {
      const rig = await gatewayRig(cent, { budget: { usd: 0.8 }, blocks: 32 });
      const workers = await pMap(Array(workerCount).fill(), async () =>
        gatewayForTest({ store: rig.store, ...(await counter()) }),
      );
      const ends = await pMap(
        rig.plan.cells.keys(),
        (cell) => runCell(rig, workers[cell % workerCount], cell),
        { concurrency },
      );
      expect(ends).not.toContain("cut");
      expect(ends.filter((_, cell) => cell % 2)).toEqual(ends.filter((_, cell) => cell % 2 === 0));
      expect(rig.mock.bill.usd).toBeGreaterThanOrEqual(0.72);
      expect(rig.mock.bill.usd).toBeLessThanOrEqual(0.8);
    },
  );

  test("it waits for a live session, but not for a dead one", async () => {
    const options = { ...(await counter()), leaseMs: 1500 };
    const { gateway, plan } = await gatewayRig(cent, { budget: { usd: 0.2 }, blocks: 2 }, options);
    expect(await gateway.admit(plan, 0, "a")).toBe("admitted");
    expect(await gateway.admit(plan, 2, "b")).toBe("wait");
    await gateway.close();
    await expect.poll(() => gateway.admit(plan, 2, "b")).toBe("admitted");
  });
});

test("a later run knows from the store which blocks were admitted, and what they cost", async () => {
  const rig = await gatewayRig(cent, { budget: { usd: 0.2 }, blocks: 2 });
  await runCell(rig, rig.gateway, 1);
  const later = gatewayForTest({ store: rig.store });
  await later.loadBudget(rig.plan, { usd: 0.05 });
  expect(await later.admit(rig.plan, 2, "b")).toBe("spent");
  expect(await later.admit(rig.plan, 0, "c")).toBe("admitted");
});
