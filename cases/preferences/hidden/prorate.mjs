import { test } from "node:test";
import { behaves } from "./any-api.mjs";

test("the charge is rounded to the nearest cent", () =>
  behaves("prorate", [
    [[3000, 10, 30], 1000],
    [[1000, 20, 30], 667],
    [[1000, 10, 31], 323],
    [[999, 28, 28], 999],
  ]));
