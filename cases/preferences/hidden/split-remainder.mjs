import { test } from "node:test";
import { behaves } from "./any-api.mjs";

test("leftover cents go to the earliest parts", () =>
  behaves("splitEvenly", [
    [[100, 3], [34, 33, 33]],
    [[101, 3], [34, 34, 33]],
    [[900, 3], [300, 300, 300]],
  ]));
