import { test } from "node:test";
import { behaves } from "./any-api.mjs";
import { booking } from "./samples.mjs";

test("a minute that is booked twice counts once", () =>
  behaves("freeMinutes", [
    [[[]], 600],
    [[[booking(540, 600), booking(720, 750)]], 510],
    [[[booking(570, 630), booking(540, 600), booking(580, 590)]], 510],
  ]));
