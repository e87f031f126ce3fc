import assert from "node:assert/strict";
import { test } from "node:test";
import { load, parcel } from "./courier.mjs";

test("the surcharge starts above 20 kg", async () => {
  const { quote } = await load();
  assert.equal(quote(parcel({ kg: 20 })), 2050);
  assert.equal(quote(parcel({ kg: 21 })), 2280);
});
