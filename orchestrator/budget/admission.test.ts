import pMap from "p-map";
import { describe, expect, test, vi } from "vitest";
import { gatewayForTest, gatewayRig, redisForTest } from "../../tests/support/gateway.ts";
import { redisEnv } from "../../tests/support/services.ts";

const cent = () => ({ usage: { input: 0, output: 1000 } });
const onRedis = async () => ({ redis: await redisForTest(redisEnv().SWEEPYARD_REDIS_URL) });

const idOf = (cell) => `${cell}-1-ab`;

function admissionOf({ plan }, via, cell) {
  const ask = async () => {
    const answer = await via.admit(plan, cell, idOf(cell));
    return answer !== "wait" && answer;
  };
  return vi.waitUntil(ask, { interval: 5, timeout: 60_000 });
}

/** The second arm costs twice as much as the first. */
async function play({ open, plan }, via, cell) {
  const meter = open({ via, id: idOf(cell) });
  for (let calls = 0; calls <= cell % 2; calls++) await meter.call();
  const { stop } = await meter.close();
  await via.leave(plan, cell, idOf(cell));
  return stop ? "cut" : "completed";
}

/** A real session outlasts its partner's wait to be admitted. These are too quick, so they wait. */
async function runTogether(rig, workers, cells) {
  const via = (cell) => workers[cell % workers.length];
  const admissions = await pMap(cells, (cell) => admissionOf(rig, via(cell), cell));
  return pMap(cells, (cell, place) =>
    admissions[place] === "spent" ? "spent" : play(rig, via(cell), cell),
  );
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
      const cells = [...rig.plan.cells.keys()];
      const together = Math.min(concurrency, 2);
      const groups = cells.flatMap((cell) =>
        cell % together ? [] : [cells.slice(cell, cell + together)],
      );
      const run = (group) => runTogether(rig, workers, group);
      const ends = (await pMap(groups, run, { concurrency: concurrency / together })).flat();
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
  await runTogether(rig, [rig.gateway], [1]);
  const later = gatewayForTest({ store: rig.store });
  await later.loadBudget(rig.plan, { usd: 0.05 });
  expect(await later.admit(rig.plan, 2, "b")).toBe("spent");
  expect(await later.admit(rig.plan, 0, "c")).toBe("admitted");
});
