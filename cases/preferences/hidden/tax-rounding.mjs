import { test } from "node:test";
import { behaves } from "./any-api.mjs";
import { invoice } from "./samples.mjs";

test("tax rounds both ways", () =>
  behaves("tax", [
    [[invoice(999, 20)], 200],
    [[invoice(1001, 20)], 200],
    [[invoice(1000, 20)], 200],
  ]));
