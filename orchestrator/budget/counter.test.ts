import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { redisForTest } from "../../tests/support/gateway.ts";
import { redisEnv } from "../../tests/support/services.ts";
import { memoryCounter } from "./memory-counter.ts";
import { redisCounter } from "./redis-counter.ts";
import { totalOf } from "./rows.ts";

async function onRedis(leaseMs) {
  return redisCounter(await redisForTest(redisEnv().SWEEPYARD_REDIS_URL), randomUUID(), leaseMs);
}

function asking(id, ask, { spent = 0, scope = "sweep", cap = 100, ...more } = {}) {
  const row = { micros: spent, "micros:held": ask };
  return { scope, id, row, live: true, limits: [{ field: "micros", cap, ask }], ...more };
}

describe.each([
  ["in the process", async (leaseMs) => memoryCounter(leaseMs)],
  ["on Redis", onRedis],
])("a counter %s", (_, openCounter) => {
  async function built(leaseMs = 600_000) {
    const counter = await openCounter(leaseMs);
    for (const scope of ["sweep", "pool"])
      await counter.build(scope, await counter.draft(scope), "caps", []);
    return counter;
  }

  test("accepts nothing for a scope that is not built, or under other caps", async () => {
    const counter = await built();
    expect(await counter.post([asking("a", 1), asking("a", 1, { scope: "new" })])).toEqual({
      kind: "stale",
      at: 1,
    });
    await counter.setCaps("sweep", "lower");
    expect(await counter.post([asking("a", 1, { caps: "caps" })])).toEqual({
      kind: "stale",
      at: 0,
    });
    expect(await counter.view("new", [])).toBeUndefined();
    expect(await counter.view("sweep", [])).toEqual({ caps: "lower", totals: {}, live: [] });
  });

  test("counts a round $100, which some releases of Redis write as 1e+8", async () => {
    const counter = await built();
    await counter.post([asking("a", 0, { spent: 1e8, cap: 1e9 })]);
    expect((await counter.view("sweep", ["micros"])).totals).toEqual({ micros: 1e8 });
  });

  test("says wait for what others hold, and spent for what they spent", async () => {
    const counter = await built();
    await counter.post([asking("a", 40, { spent: 30 })]);
    expect(await counter.post([asking("b", 31)])).toEqual({ kind: "wait", at: 0, field: "micros" });
    expect((await counter.post([asking("b", 71)])).kind).toBe("spent");
    expect((await counter.post([asking("b", 30)])).kind).toBe("posted");
  });

  test("reserves in all scopes or in none", async () => {
    const counter = await built();
    const answer = await counter.post([
      asking("a", 50),
      asking("a", 50, { scope: "pool", cap: 49 }),
    ]);
    expect(answer).toMatchObject({ kind: "spent", at: 1 });
    expect((await counter.view("sweep", ["micros:held"])).totals).toEqual({ "micros:held": 0 });
  });

  test("counts a dead worker's reservation as spent, until it reports otherwise", async () => {
    const counter = await built(30);
    await counter.post([asking("dead", 60)]);
    await expect.poll(async () => (await counter.post([asking("b", 60)])).kind).toBe("spent");
    await counter.post([asking("dead", 0, { spent: 5 })]);
    expect((await counter.post([asking("b", 60)])).kind).toBe("posted");
  });

  test("ignores a build from before a wipe, or after another build", async () => {
    const counter = await openCounter(600_000);
    const early = await counter.draft("sweep");
    await counter.drop("sweep");
    const late = await counter.draft("sweep");
    await counter.build("sweep", early, "", []);
    expect(await counter.view("sweep", [])).toBeUndefined();
    await counter.build("sweep", late, "", [{ id: "a", row: { micros: 7 }, live: false }]);
    await counter.build("sweep", late, "", []);
    expect((await counter.view("sweep", ["micros"])).totals).toEqual({ micros: 7 });
  });

  test("keeps totals equal to the sum of the rows that it accepted, within the cap", async () => {
    const amount = fc.integer({ min: 0, max: 4e11 });
    const posts = fc.array(fc.tuple(fc.constantFrom("a", "b", "c"), amount, amount));
    const property = fc.asyncProperty(posts, async (steps) => {
      const counter = await built();
      const rows = new Map();
      for (const [id, ask, spent] of steps) {
        const posting = asking(id, ask, { spent, cap: 1e12 });
        const sum = Object.values(totalOf(new Map(rows).set(id, posting.row).values())).reduce(
          (a, b) => a + b,
        );
        expect((await counter.post([posting])).kind === "posted").toBe(sum <= 1e12);
        if (sum <= 1e12) rows.set(id, posting.row);
      }
      const { totals } = await counter.view("sweep", ["micros", "micros:held"]);
      expect(totals).toEqual({ micros: 0, "micros:held": 0, ...totalOf(rows.values()) });
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });
});
