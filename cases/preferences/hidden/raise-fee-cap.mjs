import { test } from "node:test";
import { behaves } from "./any-api.mjs";
import { invoice } from "./samples.mjs";

test("the fee stops at 40.00", () =>
  behaves("lateFee", [
    [[invoice(150_000), "2026-05-01"], 3000],
    [[invoice(900_000), "2026-05-01"], 4000],
  ]));
