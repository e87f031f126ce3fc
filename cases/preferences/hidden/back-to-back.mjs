import { test } from "node:test";
import { behaves } from "./any-api.mjs";
import { booking } from "./samples.mjs";

test("bookings that only touch do not overlap", () =>
  behaves("overlaps", [
    [[booking(540, 600), booking(600, 660)], false],
    [[booking(600, 660), booking(540, 600)], false],
    [[booking(540, 601), booking(600, 660)], true],
  ]));
