import { test } from "node:test";
import { behaves, rejected } from "./any-api.mjs";

test("case does not matter", () =>
  behaves("findRoom", [
    [["aTTic"], { name: "Attic", seats: 6 }],
    [["Cellar"], rejected],
  ]));
