import assert from "node:assert/strict";
import { test } from "node:test";
import { load, parcel } from "./courier.mjs";

test("the heaviest comes first", async () => {
  const { heaviestFirst } = await load();
  const loaded = heaviestFirst([2, 11, 9].map((kg) => parcel({ kg })));
  assert.deepEqual(loaded.map(({ kg }) => kg), [11, 9, 2]);
});
