import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "./courier.mjs";

test("only a whole barcode passes", async () => {
  const { isBarcode } = await load();
  assert.ok(isBarcode("GB123456789"));
  for (const text of ["gb123456789", "GB12345678", "GB1234567890"]) assert.ok(!isBarcode(text));
});
