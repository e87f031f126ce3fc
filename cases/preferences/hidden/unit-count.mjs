import { test } from "node:test";
import { behaves } from "./any-api.mjs";
import { invoice } from "./samples.mjs";

const lines = [2, 5].map((quantity) => ({ description: "Seats", quantity, unitCents: 100 }));

test("quantities are added up", () =>
  behaves("unitCount", [
    [[{ ...invoice(0), lines }], 7],
    [[{ ...invoice(0), lines: [] }], 0],
  ]));
