import assert from "node:assert/strict";
import { test } from "node:test";
import { behaves, exported } from "./any-api.mjs";
import { booking } from "./samples.mjs";

test("a booking moves either way", () =>
  behaves("shiftBooking", [
    [[booking(540, 600), 30], booking(570, 630)],
    [[booking(540, 600), -15], booking(525, 585)],
  ]));

test("sort can use the comparison", async () => {
  const sorted = [booking(540, 570), booking(540, 660), booking(600, 630)];
  assert.deepEqual(sorted.toReversed().sort(await exported("compareBookings")), sorted);
});
