import { expect, test } from "vitest";
import { endingOf } from "./status.ts";

const stop = (kind) => ({ stop: { kind, message: kind } });
const lockLost = { status: "infra", reason: "lock" };
const cancelled = { status: "not-run", reason: "cancel" };

test.each([
  ["finished", undefined, undefined, "completed"],
  ["finished", undefined, lockLost, "completed"],
  ["timeout", { guidanceArrived: true }, undefined, "curtailed"],
  ["memory", undefined, undefined, "curtailed"],
  ["stopped", stop("session-budget"), undefined, "curtailed"],
  ["host-failed", stop("context"), undefined, "curtailed"],
  ["stopped", stop("budget"), undefined, "not-run"],
  ["host-failed", stop("key"), undefined, "not-run"],
  // pi exits 0 after an API error.
  ["finished", stop("provider"), undefined, "infra"],
  ["finished", stop("budget"), undefined, "not-run"],
  ["stopped", undefined, cancelled, "not-run"],
  ["stopped", undefined, lockLost, "infra"],
  ["host-failed", { guidanceArrived: false }, undefined, "infra"],
  ["setup-failed", undefined, undefined, "infra"],
  ["finished", { calls: 0 }, undefined, "infra"],
  ["finished", { guidanceArrived: false }, undefined, "invalid"],
  ["timeout", { wrongModel: true, answeredBy: ["other"] }, undefined, "invalid"],
])("%s, with %j and %j, is %s", (end, metering, interruption, status) => {
  expect(endingOf({ end }, metering, interruption).status).toBe(status);
});

test("a case's broken set-up is not held against the worker", () => {
  expect(endingOf({ end: "setup-failed" }).suspect).toBe(false);
  expect(endingOf({ end: "sandbox-failed" }).suspect).toBe(true);
});
