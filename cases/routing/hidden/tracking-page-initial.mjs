import assert from "node:assert/strict";
import { test } from "node:test";
import { load, parcel } from "./courier.mjs";

test("only the initial of the last name is shown", async () => {
  const { addressee } = await load();
  assert.match(addressee(parcel()), /Ada E\b/);
  assert.doesNotMatch(addressee(parcel()), /Example/);
});
