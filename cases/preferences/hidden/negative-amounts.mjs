import { test } from "node:test";
import { behaves } from "./any-api.mjs";

test("a negative amount has one sign", () =>
  behaves("formatCents", [
    [[-150], "-1.50"],
    [[-5], "-0.05"],
    [[1205], "12.05"],
  ]));
