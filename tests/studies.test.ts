import { join } from "node:path";
import { paginateListObjectsV2, S3Client } from "@aws-sdk/client-s3";
import { beforeAll, describe, expect, test } from "vitest";
import { packageRoot } from "../orchestrator/package-root.ts";
import { loadSuite } from "../orchestrator/suite/load.ts";
import { cliOutput, runCli } from "./support/cli.ts";
import { dockerEnv, privateRedis, runnerImage, s3Env } from "./support/services.ts";
import { endedBy, newId, receiptsOf, resultsOf, startWorker } from "./support/sweeps.ts";

const preferences = join(packageRoot, "cases/preferences");
const routing = join(packageRoot, "cases/routing");
const isFull = process.env.SWEEPYARD_FULL_STUDY === "1";
const timeout = isFull ? 6 * 60 * 60_000 : 20 * 60_000;

const jsonOf = async (args, env = {}) => JSON.parse(await cliOutput([...args, "--json"], { env }));

async function suiteAt(path) {
  const { suite, blobs } = await loadSuite(path);
  blobs.close();
  return suite;
}

async function bytesIn(env) {
  const client = new S3Client({
    endpoint: env.AWS_ENDPOINT_URL,
    region: env.AWS_REGION,
    forcePathStyle: true,
    credentials: { accessKeyId: env.AWS_ACCESS_KEY_ID, secretAccessKey: env.AWS_SECRET_ACCESS_KEY },
  });
  const { host, pathname } = new URL(env.SWEEPYARD_STORE);
  const pages = paginateListObjectsV2({ client }, { Bucket: host, Prefix: pathname.slice(1) });
  let bytes = 0;
  for await (const { Contents = [] } of pages) for (const { Size } of Contents) bytes += Size;
  return bytes;
}

test("the preference study has 1,440 cells, and a holdout task in each family", async () => {
  const { cells, cases, refusals } = await jsonOf(["plan", preferences]);
  expect({ cells, refusals }).toEqual({ cells: 1440, refusals: [] });
  const splits = [...new Set(cases.map(({ family }) => family))].map((family) =>
    cases.flatMap((task) => (task.family === family ? task.split : [])).sort(),
  );
  expect(splits).toEqual(Array(8).fill(["holdout", "public", "public"]));
});

test("the routing study has 288 cells, and no request has a word of its skill's name", async () => {
  expect(await jsonOf(["plan", routing])).toMatchObject({ cells: 288, refusals: [] });
  const { arms, cases } = await suiteAt(routing);
  expect(new Set(arms[0].guidance.skills.map(({ description }) => description)).size).toBe(20);
  for (const { stage, checks } of cases) {
    const { skill } = checks.find(({ name }) => name === "selected").options;
    for (const word of skill.split("-")) {
      expect(stage.turns.join(" ").toLowerCase()).not.toContain(word);
    }
  }
});

test("only `told` is given every preference", async () => {
  const file = join(preferences, "preferences.yaml");
  const audit = await jsonOf(["audit", file, "--suite", preferences]);
  expect(audit.labelling).toMatch(/^model-labelled/);
  expect(audit.variants).toMatchObject([
    { arm: "bare", covered: 0 },
    { arm: "skills", covered: 3 },
    { arm: "routing", covered: 3 },
    { arm: "told", covered: audit.preferences.length },
    { arm: "deep", covered: 3, unprepared: true },
  ]);
});

describe("in containers", { timeout }, () => {
  beforeAll(runnerImage, timeout);

  test.each([preferences, routing])("every check of %s passes and fails", async (path) => {
    const { stdout, exitCode } = await runCli(["check", path], { env: dockerEnv() });
    expect(stdout).toMatch(/^0 findings/m);
    expect(exitCode).toBe(0);
  });

  test("a rehearsal on Claude Code and Codex gives the verdicts of the scripts drawn", async () => {
    const slice = [
      ...["--case", "open-pull-request", "--case", "tax-rounding", "--reps", "1"],
      ...["--arm", "skills", "--arm", "deep", "--model", "sol", "--model", "sonnet"],
    ];
    const [id, reading] = [newId("study"), s3Env()];
    const launching = { ...reading, ...(await privateRedis()).env };
    const env = { ...launching, ...dockerEnv() };
    const workers = await Promise.all([1, 2].map(() => startWorker(["-j", "2"], { env })));
    const began = Date.now();
    const flags = ["--id", id, "--rehearse", ...(isFull ? [] : slice)];
    await cliOutput(["run", preferences, ...flags], { env: launching });
    const seconds = Math.round((Date.now() - began) / 1000);
    for (const worker of workers) {
      expect(endedBy(worker)).toBeGreaterThan(0);
      await worker.stop();
    }

    const attempts = await receiptsOf(id, reading);
    const completed = attempts.filter(({ status }) => status === "completed");
    const bytes = await bytesIn(reading);
    console.log(
      `${completed.length} sessions, ${attempts.length} attempts, ${seconds} s, ${bytes} bytes`,
    );
    expect(completed).toHaveLength(isFull ? 1440 : 8);
    expect(new Set(completed.map(({ host }) => host))).toEqual(new Set(["claude-code", "codex"]));

    const { cases } = await suiteAt(preferences);
    const cellOf = (row) => [row.case, row.arm, row.model, row.rep].join(" ");
    const expected = completed.flatMap((receipt) => {
      const { checks, scripts } = cases.find((task) => task.id === receipt.case);
      const { fails } = scripts.find(({ name }) => name === receipt.script);
      return checks.map(
        ({ name }) => `${cellOf(receipt)} ${name} ${fails.includes(name) ? "fail" : "pass"}`,
      );
    });
    const rows = await resultsOf(id, reading);
    const actual = rows.map((row) => `${cellOf(row)} ${row.check} ${row.verdict}`);
    expect(actual.sort()).toEqual(expected.sort());
  });
});
