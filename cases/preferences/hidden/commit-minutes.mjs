import { test } from "node:test";
import { behaves, rejected } from "./any-api.mjs";

test("minutes stop at 59", () =>
  behaves("parseTime", [
    [["09:59"], 599],
    [["09:60"], rejected],
    [["09:75"], rejected],
    [["24:00"], rejected],
  ]));
