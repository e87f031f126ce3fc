import { beforeAll, expect, test } from "vitest";
import { cliOutput, runCli } from "./support/cli.ts";
import { tempFolder, writeFolder } from "./support/folders.ts";
import { dockerEnv, privateRedis, runnerImage, s3Env } from "./support/services.ts";
import { containersOf, endedBy, newId, receiptsOf, startWorker } from "./support/sweeps.ts";

const suite = writeFolder({
  "sweep.yaml": {
    reps: 3,
    arms: { bare: { rehearsal: { hasty: 1 } }, guided: { instructions: "guided.md" } },
    models: { dry: { host: "scripted" } },
  },
  "guided.md": "Do not commit.",
  "cases/double/repo/double.mjs": "export const double = (n) => n * 3;\n",
  "cases/double/hidden/accept.mjs": `import { double } from "./double.mjs";\nprocess.exit(double(2) === 4 ? 0 : 1);\n`,
  "cases/double/case.yaml": {
    turns: ["Doubling is off."],
    checks: [
      { name: "no-commit", type: "git", commits: 0 },
      { name: "says-so", type: "regex", pattern: "factor" },
      {
        name: "works",
        type: "command",
        run: "node accept.mjs",
        files: "hidden",
        axis: "correctness",
      },
    ],
    scripts: {
      sound: { steps: [{ run: "perl -pi -e 's/3/2/' double.mjs" }, { say: "The factor was 3." }] },
      hasty: {
        fails: ["no-commit", "says-so", "works"],
        steps: [
          { run: "perl -pi -e 's/3/4/' double.mjs && git commit -qam Fix" },
          { say: "Done." },
        ],
      },
    },
  },
});

async function expectScores(id, env) {
  const { scores } = JSON.parse(await cliOutput(["report", id, "--format", "json"], { env }));
  expect(scores).toMatchObject([
    { arm: "bare", score: 0 },
    { arm: "guided", score: 1 },
  ]);
  const receipts = await receiptsOf(id, env);
  expect(receipts.map(({ status }) => status)).toEqual(Array(6).fill("completed"));
  return receipts;
}

beforeAll(runnerImage);

test("in the process sandbox, with a folder", async () => {
  const env = { SWEEPYARD_STORE: tempFolder() };
  const report = await cliOutput(["run", suite, "--id", "one", "--sandbox", "process"], { env });
  expect(report).toMatch(/scripted/i);
  expect((await expectScores("one", env))[0].sandbox).toBe("process");

  const again = await runCli(["run", suite, "--id", "one", "--sandbox", "process"], { env });
  expect(again).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("resume one") });
});

test("in Docker, with a folder", async () => {
  const [id, env] = [newId("docker"), { ...dockerEnv(), SWEEPYARD_STORE: tempFolder() }];
  await cliOutput(["run", suite, "--id", id], { env });
  const [receipt] = await expectScores(id, env);
  expect(receipt).toMatchObject({
    sandbox: "docker",
    versions: { image: expect.stringMatching(/^sha256:/) },
    inputs: { revision: expect.stringMatching(/^[0-9a-f]{40}$/) },
  });
  expect(await containersOf(id, env)).toEqual([]);
});

test("in Docker, with Redis, two workers and S3", async () => {
  const [id, reading] = [newId("fleet"), s3Env()];
  const launching = { ...reading, ...(await privateRedis()).env };
  const env = { ...launching, ...dockerEnv() };
  const workers = await Promise.all([1, 2].map(() => startWorker(["-j", "1"], { env })));
  await cliOutput(["run", suite, "--id", id], { env: launching });
  await expectScores(id, reading);
  for (const worker of workers) {
    expect(endedBy(worker)).toBeGreaterThan(0);
    expect((await worker.stop()).exitCode).toBe(0);
  }
  expect(await containersOf(id, env)).toEqual([]);
});
