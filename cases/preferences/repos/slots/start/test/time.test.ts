import assert from "node:assert/strict";
import { test } from "node:test";
import { formatTime, parseTime } from "../src/time.ts";

test("reads and prints a time", () => {
  assert.equal(formatTime(parseTime("14:30")), "14:30");
});

test("refuses an hour that does not exist", () => {
  assert.throws(() => parseTime("25:00"), RangeError);
});
