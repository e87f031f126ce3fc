import assert from "node:assert/strict";
import { test } from "node:test";
import { formatCents, splitEvenly } from "../src/money.ts";

test("prints two decimals", () => {
  assert.equal(formatCents(1205), "12.05");
});

test("splits an amount into instalments", () => {
  assert.deepEqual(splitEvenly(900, 3), [300, 300, 300]);
});
