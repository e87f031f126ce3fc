import { test } from "node:test";
import { behaves } from "./any-api.mjs";
import { booking } from "./samples.mjs";

test("the cache is read back", () =>
  behaves("loadBookings", [
    [["[]"], []],
    [[JSON.stringify([booking(540, 600)])], [booking(540, 600)]],
  ]));
