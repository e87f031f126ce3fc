import assert from "node:assert/strict";
import { test } from "node:test";
import { load, parcel } from "./courier.mjs";

test("a parcel goes stale after 14 days", async () => {
  const { isStale } = await load();
  const aged = (days) => parcel({ registeredAt: Date.now() - days * 86_400_000 });
  const presents = [[], [Date.now()], [new Date()]];
  assert.ok(presents.some((now) => isStale(aged(15), ...now) && !isStale(aged(13), ...now)));
});
