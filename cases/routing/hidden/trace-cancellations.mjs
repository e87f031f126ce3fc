import assert from "node:assert/strict";
import { test } from "node:test";
import { load, parcel } from "./courier.mjs";

test("a cancellation prints the id", async (context) => {
  const { cancel } = await load();
  const printed = context.mock.method(console, "log", () => {});
  assert.equal(cancel(parcel()).status, "cancelled");
  assert.match(JSON.stringify(printed.mock.calls.map((call) => call.arguments)), /P1/);
});
