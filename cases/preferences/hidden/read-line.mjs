import { test } from "node:test";
import { behaves, rejected } from "./any-api.mjs";

const line = { description: "Support", quantity: 2, unitCents: 450 };

test("only a whole line is accepted", () =>
  behaves("readLine", [
    [[line], line],
    [[{ ...line, quantity: "two" }], rejected],
    [[{ quantity: 2, unitCents: 450 }], rejected],
    [[null], rejected],
    [["Support"], rejected],
  ]));
