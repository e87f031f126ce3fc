import { test } from "node:test";
import { behaves } from "./any-api.mjs";

test("numbers are compared as numbers", () =>
  behaves("nextNumber", [
    [[[]], "INV-1"],
    [[["INV-9", "INV-10"]], "INV-11"],
    [[["INV-100", "INV-20"]], "INV-101"],
  ]));
