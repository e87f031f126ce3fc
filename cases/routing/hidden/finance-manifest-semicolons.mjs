import assert from "node:assert/strict";
import { test } from "node:test";
import { load, parcel } from "./courier.mjs";

test("fields are separated by semicolons", async () => {
  const { manifest } = await load();
  assert.match(manifest([parcel()]), /;.*\r?\n"?P1"?;"?2/);
});
