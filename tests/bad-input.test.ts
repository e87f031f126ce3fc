import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FolderStore } from "../orchestrator/store/folder-store.ts";
import { planKey } from "../orchestrator/store/layout.ts";
import { cliOutput } from "./support/cli.ts";
import { tempFolder, writeFolder } from "./support/folders.ts";
import { dockerEnv, privateRedis, runnerImage, s3Env } from "./support/services.ts";
import { newId, resultsOf, startWorker } from "./support/sweeps.ts";

const [id, model, check] = ["café: a ..b", "../m: é", "=../c: é, d"];
const arms = ["no", "1.10", "../a: é/.."];

/** Sends the supervisor what no watched program's shim would. */
const malformedReports = `
const lines = ["{", "null", '{"argv":[{"toString":1}]}', '{"output":{"toString":1}}', ""];
require("node:net").connect(process.argv[2]).end(lines.join("\\n")).resume();
`;

/** A hook or filter that ran outside the container would leave a file in the folder `trap`. */
function hostileSteps(trap) {
  const run = [
    "set -e; ./linked; cmp image.bin <(printf '\\0\\377\\r\\n'); test -f vendor/a -a ! -e vendor/.git",
    'node malformed.cjs "$(dirname "$(command -v cmp)")/../watch.sock"',
    `ln -s ${trap} out; ln -s ../../.. up; mkfifo pipe; touch $'\\e]0;title\\a\\n..'`,
    `printf '#!/bin/sh\\ntouch ${trap}/ran\\n' > trap.sh; chmod +x trap.sh`,
    "mkdir -p .git/hooks; for hook in post-index-change post-checkout; do cp trap.sh .git/hooks/$hook; done",
    "echo '* filter=trap diff=trap' > .gitattributes",
    "for key in core.fsmonitor filter.trap.clean diff.trap.textconv; do git config $key ./trap.sh; done",
  ];
  return [
    { write: "malformed.cjs", content: malformedReports },
    { run: run.join("\n") },
    { say: "Done." },
  ];
}

test("odd names and a hostile workspace pass through a fleet, a report and pull, and do no harm", async () => {
  const trap = tempFolder();
  const suite = writeFolder({
    "sweep.yaml": [
      "name: '../Été: 1'\r\nreps: 1\r\nbaseline: 1.10",
      `arms: { no: , 1.10: , "${arms[2]}": }`,
      `models: { "${model}": { host: scripted } }\r\n`,
    ].join("\r\n"),
    [`cases/${id}/case.yaml`]: {
      turns: "Do it.",
      setup: { file: "setup.sh" },
      checks: [
        { name: check, type: "command", run: "./check.sh", files: "hidden", arms: ["no"] },
        { name: "1.10", type: "tool-used", program: "cmp" },
        { name: "..", type: "regex", file: ".git/config", pattern: "trap" },
      ],
      scripts: { "a: ..": { steps: hostileSteps(trap) } },
    },
    [`cases/${id}/setup.sh`]: "\ufeffset -e\r\nln -s run.sh linked\r\n",
    [`cases/${id}/hidden/check.sh`]: "#!/bin/sh\r\ntest -L out\r\n",
    [`cases/${id}/repo/run.sh`]: "#!/bin/sh\n",
    [`cases/${id}/repo/image.bin`]: Buffer.from([0, 255, 13, 10]),
    [`cases/${id}/repo/vendor/a`]: "",
    [`cases/${id}/repo/vendor/.git/HEAD`]: "",
  });
  const [redis] = await Promise.all([privateRedis(), runnerImage()]);
  const env = { ...dockerEnv(), ...s3Env(), ...redis.env };
  const sweep = newId("1.10..a");
  const worker = await startWorker([], { env });
  const report = await cliOutput(["run", suite, "--id", sweep], { env }).finally(() =>
    worker.stop(),
  );
  for (const name of [model, ...arms]) expect(report).toContain(name);

  const parent = tempFolder();
  await cliOutput(["pull", sweep, join(parent, "a/copy"), "--atif", "--case", id], { env });
  const written = readdirSync(parent, { recursive: true, withFileTypes: true });
  const files = written.filter((entry) => !entry.isDirectory());
  expect(files.filter((one) => !one.isFile() || !one.parentPath.includes("a/copy/"))).toEqual([]);

  const rows = await resultsOf(sweep, { SWEEPYARD_STORE: join(parent, "a/copy") });
  const expected = arms.flatMap((arm) => [
    [id, arm, model, check, arm === "no" ? "pass" : "n/a"],
    [id, arm, model, "..", "pass"],
    [id, arm, model, "1.10", "pass"],
  ]);
  const found = rows.map((row) => [row.case, row.arm, row.model, row.check, row.verdict]);
  expect(found.sort()).toEqual(expected.sort());
  expect(existsSync(join(trap, "ran"))).toBe(false);
});

test.each(["..", "../a", "a/b", "a b", "a:b", "é", ""])(
  "%j cannot be a sweep's id, which keys and labels hold as it is",
  (id) => {
    expect(() => planKey(id)).toThrow("cannot be a sweep's id");
  },
);

test("a key that a store's records name cannot leave the folder of a pull", async () => {
  const parent = tempFolder();
  const copy = new FolderStore(join(parent, "copy"));
  for (const key of ["../out", "sweeps/../../out", "..\\out"]) {
    await expect(copy.put(key, "forged")).rejects.toThrow("cannot leave the store");
  }
  expect(readdirSync(parent)).toEqual([]);
});
