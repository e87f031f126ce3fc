import { test } from "node:test";
import { behaves } from "./any-api.mjs";

test("a part that is zero is left out", () =>
  behaves("formatDuration", [
    [[90], "1h 30m"],
    [[45], "45m"],
    [[120], "2h"],
    [[605], "10h 5m"],
  ]));
