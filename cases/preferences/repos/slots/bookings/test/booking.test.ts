import assert from "node:assert/strict";
import { test } from "node:test";
import { book } from "../src/booking.ts";

const standup = { room: "Attic", start: 540, end: 570 };

test("refuses a room that is taken", () => {
  assert.throws(() => book([standup], { ...standup, start: 555, end: 600 }), /taken/);
});

test("books another room at the same time", () => {
  assert.equal(book([standup], { ...standup, room: "Nook" }).length, 2);
});
