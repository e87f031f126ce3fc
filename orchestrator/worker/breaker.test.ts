import { expect, test } from "vitest";
import { Breaker } from "./breaker.ts";

test("five faults in a row stop a worker, which then tries one task after each longer rest", () => {
  let now = 0;
  const breaker = new Breaker(() => now);
  const fail = (times) => Array.from({ length: times }, () => breaker.failed("no engine"));
  fail(4);
  breaker.succeeded();
  fail(4);
  expect(breaker.allows(3)).toBe(true);

  fail(4);
  expect(breaker.reason).toBe("5 faults in a row. The last: no engine");
  expect(breaker.allows(0)).toBe(false);
  now = 2_000;
  expect([breaker.allows(0), breaker.allows(1)]).toEqual([true, false]);
  fail(1);
  now = 5_999;
  expect(breaker.allows(0)).toBe(false);
  now = 6_000;
  breaker.succeeded();
  expect([breaker.allows(3), breaker.reason]).toEqual([true, undefined]);
});
