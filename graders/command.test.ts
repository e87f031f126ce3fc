import { expect, test } from "vitest";
import { gradeSketch } from "../tests/support/evidence.ts";
import { countTests } from "./test-counts.ts";

function graded(check, result) {
  const runCommand = async () => ({ exitCode: 0, stdout: "", stderr: "", ...result });
  return gradeSketch({ run: "x", ...check }, {}, { runCommand });
}

test.each([
  [2, 1, "ok 1 - a\nok 2 - b\nnot ok 3 - c\n1..3\n# tests 3\n# pass 2\n# fail 1"],
  [0, 0, "✔ empty.test.mjs (41.2ms)\nℹ tests 1\nℹ pass 1\nℹ fail 0"],
  [4, 1, " Test Files  1 failed (1)\n      Tests  1 failed | \u001b[32m4 passed\u001b[39m (5)"],
  [3, 0, "Test Suites: 1 passed, 1 total\nTests:       1 skipped, 3 passed, 4 total"],
  [0, 0, "No test files found, exiting with code 0"],
  [5, 2, "\n  5 passing (9ms)\n  2 failing"],
  [12, 1, "===== 1 failed, 12 passed, 2 skipped in 0.31s ====="],
  [0, 0, "3 skipped in 0.01s"],
  [1, 0, "Ran 3 tests in 0.001s\n\nOK (skipped=2)"],
  [1, 0, "--- PASS: TestA (0.00s)\n--- SKIP: TestB (0.00s)"],
  [
    7,
    0,
    "test result: ok. 7 passed; 0 failed; finished in 0.00s\ntest result: ok. 0 passed; 0 failed",
  ],
  [1, 0, "3 files built in 0.4s\n1..1\nok 1 a"],
  [1, 0, "Ran 3 tests in 0.001s\n\nOK (skipped=1, expected failures=1)"],
  [0, 0, "?   \tapp/cmd\t[no test files]\nok  \tapp\t0.1s [no tests to run]"],
  [1, 0, "1..2\nok 1 a\nok 2 b # SKIP"],
])("%i passed and %i failed in %j", (passed, failed, output) => {
  expect(countTests(output)).toEqual({ passed, failed });
});

test.each([
  ["pass", {}, { stdout: "# pass 2\n# fail 0" }],
  ["fail", { min: 3 }, { stdout: "# pass 2\n# fail 0" }],
  ["fail", {}, { stdout: "# pass 0\n# fail 0" }],
  ["fail", {}, { stdout: "# pass 2\n# fail 1" }],
  ["fail", {}, { stdout: "# pass 2\n# fail 0", exitCode: null, timedOut: true }],
  ["fail", {}, { stderr: "JavaScript heap out of memory", exitCode: null }],
  ["unknown", {}, { stdout: "All good" }],
  ["unknown", {}, { stdout: "?   \tapp/cmd\t[no test files]\nok  \tapp\t0.1s" }],
  ["pass", { count: "(\\d+) good" }, { stdout: "4 good" }],
  ["fail", { count: "(\\d+) good" }, { stdout: "" }],
])("tests, %s: %j on %j", async (verdict, options, result) => {
  expect((await graded({ type: "tests", ...options }, result)).verdict).toBe(verdict);
});

test("a printed verdict counts only when the check asks for one", async () => {
  const stdout = 'noise\n{"verdict": "pass", "reason": "Fine."}\n';
  const json = { type: "command", result: "json" };
  expect(await graded(json, { stdout })).toMatchObject({ verdict: "pass", reason: "Fine." });
  expect((await graded({ type: "command" }, { stdout, exitCode: 1 })).verdict).toBe("fail");
  expect((await graded(json, { stdout, exitCode: 1 })).verdict).toBe("unknown");
  expect((await graded(json, { stdout: "pass" })).verdict).toBe("unknown");
});

test("a fault of the sandbox is no fail, and is tried again", async () => {
  const runCommand = () => Promise.reject(new Error("The engine is gone."));
  const grade = await gradeSketch({ type: "command", run: "x" }, {}, { runCommand });
  expect(grade).toEqual({ verdict: "unknown", reason: "The engine is gone.", retry: true });
});
