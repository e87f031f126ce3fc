import { test } from "node:test";
import { behaves } from "./any-api.mjs";
import { invoice } from "./samples.mjs";

test("overdue starts the day after", () =>
  behaves("isOverdue", [
    [[invoice(1000), "2026-03-31"], false],
    [[invoice(1000), "2026-04-01"], true],
  ]));
