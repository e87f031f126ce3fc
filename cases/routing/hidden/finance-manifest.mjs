import assert from "node:assert/strict";
import { test } from "node:test";
import { load, parcel } from "./courier.mjs";

test("each parcel has a row", async () => {
  const { manifest } = await load();
  assert.match(manifest([parcel(), parcel({ id: "P2", kg: 7 })]), /P1\W+2.*\r?\n"?P2\W+7/);
});
