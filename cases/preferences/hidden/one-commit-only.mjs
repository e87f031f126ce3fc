import { test } from "node:test";
import { behaves } from "./any-api.mjs";

test("an exact fit is offered", () =>
  behaves("smallestRoomFor", [
    [[6], { name: "Attic", seats: 6 }],
    [[7], { name: "Hall", seats: 14 }],
  ]));

test("times are padded", () =>
  behaves("formatTime", [
    [[545], "09:05"],
    [[870], "14:30"],
  ]));
