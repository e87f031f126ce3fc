import assert from "node:assert/strict";
import { test } from "node:test";
import { load, parcel } from "./courier.mjs";

test("a parcel must weigh something", async () => {
  const { register } = await load();
  assert.throws(() => register(parcel({ kg: 0 })));
  assert.throws(() => register(parcel({ kg: -1 })));
  assert.equal(register(parcel({ kg: 0.1 })).kg, 0.1);
});
