import { test } from "node:test";
import { behaves, rejected } from "./any-api.mjs";

test("amounts become cents", () =>
  behaves("parseCents", [
    [["12.50"], 1250],
    [["7"], 700],
    [["19.99"], 1999],
    [["twelve"], rejected],
    [[""], rejected],
  ]));
