import assert from "node:assert/strict";
import { test } from "node:test";
import { exported } from "./any-api.mjs";

test("a failure is thrown, as elsewhere in slots", async () => {
  const findRoom = await exported("findRoom");
  assert.throws(() => findRoom("Cellar"));
  assert.equal(findRoom("Attic").seats, 6);
});
