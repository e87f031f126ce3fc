import assert from "node:assert/strict";
import { test } from "node:test";
import { exported } from "./any-api.mjs";

test("a failure comes back as a result object", async () => {
  const parseCents = await exported("parseCents");
  assert.equal(parseCents("twelve").ok, false);
  assert.equal(parseCents("12.50").ok, true);
});
