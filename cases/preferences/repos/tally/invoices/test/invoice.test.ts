import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/invoice.ts";

const invoice = {
  number: "INV-1",
  issuedOn: "2026-03-01",
  taxPercent: 20,
  lines: [{ description: "Hosting", quantity: 2, unitCents: 1500 }],
};

test("adds tax to the lines", () => {
  assert.equal(total(invoice), 3600);
});
