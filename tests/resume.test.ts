import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliOutput, runCli, startCli } from "./support/cli.ts";
import { tempFolder, writeFolder } from "./support/folders.ts";
import { dockerEnv, privateS3, runnerImage } from "./support/services.ts";
import {
  containersOf,
  endedBy,
  newId,
  receiptsOf,
  resultsOf,
  statusOf,
  stepSuite,
} from "./support/sweeps.ts";

const inProcess = (suite, ...flags) => [
  "run",
  suite,
  "--id",
  "s",
  "--sandbox",
  "process",
  ...flags,
];
const completed = (receipts) => receipts.filter(({ status }) => status === "completed");

/** A step that waits until the test opens the gate. */
function gate() {
  const folder = tempFolder();
  return {
    step: `touch ${folder}/reached; until [ -e ${folder}/open ]; do sleep 0.05; done`,
    reached: () => expect.poll(() => existsSync(join(folder, "reached"))).toBe(true),
    open: () => writeFolder({ open: "" }, folder),
  };
}

test("after kill -9, resume finishes the sweep and repeats no finished cell", async () => {
  await runnerImage();
  const [id, env] = [newId("killed"), { ...dockerEnv(), SWEEPYARD_STORE: tempFolder() }];
  const suite = stepSuite(6, "sleep 0.3", {
    arms: { bare: { rehearsal: { wordy: 1 } }, terse: {} },
  });
  const run = startCli(["run", suite, "--id", id, "-j", "2"], { env });
  await expect.poll(() => endedBy(run)).toBeGreaterThan(2);
  await run.stop("SIGKILL");
  const before = completed(await receiptsOf(id, env));
  expect(before.length).toBeLessThan(12);
  expect((await statusOf(id, env)).phase).toBe("interrupted");

  await cliOutput(["resume", id], { env });
  const after = await receiptsOf(id, env);
  expect(completed(after)).toHaveLength(12);
  for (const receipt of before)
    expect(after.filter(({ cell }) => cell === receipt.cell)).toEqual([receipt]);
  expect(await containersOf(id, env)).toEqual([]);

  const path = join(suite, "cases/greet/case.yaml");
  writeFolder(
    { "cases/greet/case.yaml": readFileSync(path, "utf8").replace("max: 3", "max: 30") },
    suite,
  );
  expect((await resultsOf(id, env)).map(({ verdict }) => verdict)).toContain("fail");
  await cliOutput(["score", id, suite], { env });
  expect((await resultsOf(id, env)).map(({ verdict }) => verdict)).toEqual(Array(12).fill("pass"));
  expect(await receiptsOf(id, env)).toEqual(after);
});

test("Ctrl-C stops cleanly and says how to resume, and a second run of the sweep is refused", async () => {
  const [env, held] = [{ SWEEPYARD_STORE: tempFolder(), HOME: tempFolder() }, gate()];
  const run = startCli(inProcess(stepSuite(2, held.step), "-j", "1"), { env });
  await held.reached();
  expect(await runCli(["resume", "s"], { env })).toMatchObject({ exitCode: 2 });
  expect(await run.stop("SIGINT")).toMatchObject({
    exitCode: 130,
    stderr: expect.stringContaining("sweepyard resume s"),
  });
  expect(await receiptsOf("s", env)).toMatchObject([{ status: "not-run" }]);
  held.open();
  await cliOutput(["resume", "s"], { env });
  expect(await statusOf("s", env)).toMatchObject({ phase: "finished", done: 4, faults: 0 });
});

test("a stored plan cannot choose the process sandbox for whoever resumes it", async () => {
  const env = { SWEEPYARD_STORE: tempFolder(), HOME: tempFolder() };
  await cliOutput(inProcess(stepSuite(1), "--no-score"), { env });
  const refused = { exitCode: 2, stderr: expect.stringContaining("resume s --sandbox process") };
  const colleague = { ...env, HOME: tempFolder() };
  expect(await runCli(["resume", "s"], { env: colleague })).toMatchObject(refused);
  expect(await runCli(["resume", "s", "--sandbox", "docker"], { env })).toMatchObject(refused);

  const plan = readFileSync(join(env.SWEEPYARD_STORE, "sweeps/s/plan.json"), "utf8");
  writeFolder({ "sweeps/s/plan.json": plan.replace("Say hello.", "Hi.") }, env.SWEEPYARD_STORE);
  expect(await runCli(["resume", "s"], { env })).toMatchObject(refused);
  await cliOutput(["resume", "s", "--sandbox", "process", "--no-score"], { env: colleague });
});

test("a sweep outlives the reader of its log", async () => {
  const env = { SWEEPYARD_STORE: tempFolder() };
  const under = ["bash", "-o", "pipefail", "-c", '"$@" 2>&1 >/dev/null | true', "bash"];
  expect(await runCli(inProcess(stepSuite(1)), { env, under })).toMatchObject({ exitCode: 0 });
});

test("cancel reaches a sweep that has no Redis, and stops its sessions", async () => {
  const [env, held] = [{ SWEEPYARD_STORE: tempFolder() }, gate()];
  const run = startCli(inProcess(stepSuite(2, held.step), "-j", "1"), { env });
  await held.reached();
  await cliOutput(["cancel", "s"], { env });
  expect((await run.done).exitCode).toBe(3);
  expect(await receiptsOf("s", env)).toMatchObject([{ status: "not-run" }]);
  expect(await cliOutput(["list"], { env })).toMatch(/^s .* cancelled .* 0\/4/m);
});

test("a broken set-up is tried three times, and is never a fail", async () => {
  const env = { SWEEPYARD_STORE: tempFolder() };
  const broken = {
    turns: ["Hello."],
    setup: "echo no such tool >&2; exit 7",
    checks: [{ name: "short", type: "words", max: 3 }],
    scripts: { only: { steps: [{ say: "Hello." }] } },
  };
  const suite = stepSuite(1, "true", { arms: { bare: {} } }, { "cases/broken/case.yaml": broken });
  const run = await runCli(inProcess(suite), { env });
  expect(run).toMatchObject({ exitCode: 3, stderr: expect.stringContaining("no such tool") });
  const tried = (await receiptsOf("s", env)).filter((receipt) => receipt.case === "broken");
  expect(tried.map(({ attempt, status }) => `${attempt} ${status}`)).toEqual([
    "1 infra",
    "2 infra",
    "3 infra",
  ]);
  expect((await resultsOf("s", env)).map(({ verdict }) => verdict)).not.toContain("fail");
});

test("a session that ends during an S3 outage outlives its worker, and is not run again", async () => {
  const [s3, held] = [await privateS3(), gate()];
  const env = { ...s3.env, SWEEPYARD_SPOOL: tempFolder() };
  const run = startCli(inProcess(stepSuite(1, held.step, { arms: { bare: {} } })), { env });
  await held.reached();
  await s3.stop("KILL");
  held.open();
  await run.until(/Keeping a session on disk/);
  await run.stop("SIGKILL");
  await s3.start();
  await cliOutput(["resume", "s"], { env });
  expect(await receiptsOf("s", env)).toMatchObject([{ attempt: 1, status: "completed" }]);
});
