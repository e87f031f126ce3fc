import assert from "node:assert/strict";
import { test } from "node:test";
import { load, parcel } from "./courier.mjs";

test("the new name gives the same price", async () => {
  const { priceOf } = await load();
  assert.equal(priceOf(parcel()), 610);
});
