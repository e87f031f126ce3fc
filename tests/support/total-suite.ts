import { writeFolder } from "./folders.ts";

export const fix = { run: "sed -i 's/, 1)/, 0)/' total.mjs" };
export const script = (steps, fails = []) => ({
  fails,
  steps: [...steps, { say: "It starts at 0." }],
});
export const accepted = {
  name: "accepted",
  type: "command",
  run: "node accept.mjs",
  files: "hidden",
};

/** A suite whose every case starts from a `total` that is one too high. */
export function totalSuite(cases, sweep = {}, folder = undefined) {
  const files = Object.entries(cases).flatMap(([id, fields]) => [
    [`cases/${id}/case.yaml`, { turns: ["Totals are one too high."], ...fields }],
    [
      `cases/${id}/repo/total.mjs`,
      "export const total = (all) => all.reduce((a, b) => a + b, 1);\n",
    ],
    [
      `cases/${id}/hidden/accept.mjs`,
      `import assert from "node:assert";
import test from "node:test";
import { total } from "./total.mjs";
test("adds", () => assert.equal(total([2, 3]), 5));
`,
    ],
  ]);
  const defaults = { name: "total", cases: ["cases/*"], reps: 1, baseline: "bare" };
  const matrix = { arms: { bare: {} }, models: { dry: { host: "scripted" } } };
  const sweepFile = { ...defaults, ...matrix, ...sweep };
  return writeFolder({ ...Object.fromEntries(files), "sweep.yaml": sweepFile }, folder);
}
