import assert from "node:assert/strict";
import { test } from "node:test";
import { load, parcel } from "./courier.mjs";

test("the line names the recipient and the city", async () => {
  const { addressee } = await load();
  assert.match(addressee(parcel()), /Ada/);
  assert.match(addressee(parcel()), /Leeds/);
});
