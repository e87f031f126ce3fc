import { stripVTControlCharacters } from "node:util";

export interface TestCounts {
  passed: number;
  failed: number;
}

const total = (output: string, summary: RegExp): number =>
  [...output.matchAll(summary)].reduce((sum, match) => sum + Number(match[1] ?? 1), 0);

// `node --test` reports a file that ran no test, or that exited early, as one passing test.
const fileAsTest = /^(?:ok \d+ - |✔ )\S+\.[cm]?[jt]sx?(?: \([\d.]+ms\))?$/gm;

interface Runner {
  /** Present in any run's output, even one of no tests. */
  mark: RegExp;
  passed: RegExp;
  failed: RegExp;
  /** Counted in `passed`, although they are not tests that passed. */
  less?: RegExp;
  /** Tests passed, although `passed` may find none. */
  uncounted?: RegExp;
}

const runners: Record<string, Runner> = {
  node: {
    mark: /^[#ℹ] pass +\d+$/m,
    passed: /^[#ℹ] pass +(\d+)$/gm,
    failed: /^[#ℹ] fail +(\d+)$/gm,
    less: fileAsTest,
  },
  jestOrVitest: {
    mark: /^ *Tests:? +(\d|no tests)|^No test(s| files) found/m,
    passed: /^ *Tests:? .{0,80}?\b(\d+) passed/gm,
    failed: /^ *Tests:? .{0,80}?\b(\d+) failed/gm,
  },
  mochaOrBun: {
    mark: /^ +\d+ pass(ing)?\b/m,
    passed: /^ +(\d+) pass(?:ing)?\b/gm,
    failed: /^ +(\d+) fail(?:ing)?\b/gm,
  },
  cargo: {
    mark: /^test result: /m,
    passed: /^test result: \w+\. (\d+) passed/gm,
    failed: /^test result: \w+\. \d+ passed; (\d+) failed/gm,
  },
  pytest: {
    mark: /^(=+ )?(\d+ (passed|failed|skipped|deselected|x\w+ed|errors?|warnings?)|no tests ran).{0,120} in [\d.]+s/m,
    passed: /^(?:=+ )?(?:\d+ \w+, ){0,8}(\d+) passed.{0,120} in [\d.]+s/gm,
    failed: /^(?:=+ )?(\d+) failed.{0,120} in [\d.]+s/gm,
  },
  unittest: {
    mark: /^Ran \d+ tests? in /m,
    passed: /^Ran (\d+) tests? in /gm,
    failed: /^FAILED \(\w+=(\d+)/gm,
    less: /(?<=^OK \(.{0,40})(?:skipped|expected failures)=(\d+)/gm,
  },
  go: {
    mark: /^--- (PASS|FAIL|SKIP): |\[no test(s to run| files)\]/m,
    // Without `-v`, a package whose tests passed prints one line, and no count.
    uncounted: /^ok\s+\S+\t(?!.*\[no tests to run\])/m,
    passed: /^--- PASS: /gm,
    failed: /^--- FAIL: /gm,
  },
  tap: {
    mark: /^1\.\.\d+/m,
    passed: /^ok\b(?!.*# (?:skip|todo))/gim,
    failed: /^not ok\b(?!.*# todo)/gim,
  },
};

/** By the test runner's own summary. Undefined when the output has none that is known. */
export function countTests(coloured: string): TestCounts | undefined {
  const output = stripVTControlCharacters(coloured);
  const runner = Object.values(runners).find(({ mark }) => mark.test(output));
  if (!runner) return undefined;
  const passed = total(output, runner.passed) - (runner.less ? total(output, runner.less) : 0);
  if (passed === 0 && runner.uncounted?.test(output)) return undefined;
  return { passed: Math.max(passed, 0), failed: total(output, runner.failed) };
}
