import { expect, onTestFinished, test, vi } from "vitest";
import { onStopSignals } from "./stop-signals.ts";

test("a signal that arrives twice at once counts once", () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const counts = [];
  onTestFinished(onStopSignals((count) => counts.push(count)));
  const hangUp = process.listeners("SIGHUP").at(-1);
  hangUp("SIGHUP");
  hangUp("SIGHUP");
  expect(counts).toEqual([1]);
  vi.advanceTimersByTime(1_000);
  hangUp("SIGHUP");
  expect(counts).toEqual([1, 2]);
});
