import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { parse } from "csv-parse/sync";
import { beforeAll, describe, expect, test } from "vitest";
import { cliOutput, runCli } from "../../tests/support/cli.ts";
import { tempFolder } from "../../tests/support/folders.ts";
import { s3Env } from "../../tests/support/services.ts";
import { storeMadeUpSweep } from "../../tests/support/stored-sweep.ts";
import { caseWith, suiteWith } from "../../tests/support/suites.ts";
import { packageRoot } from "../package-root.ts";
import { seededRandom } from "../stats/bootstrap.ts";
import { FolderStore } from "../store/folder-store.ts";
import { openStore } from "../store/store.ts";
import { listAttempts } from "../sweep/attempts.ts";
import { readReceipts } from "../sweep/read.ts";
import { verifySweep } from "./verify.ts";

const formula = "=1+1";
const hostile = "\u001b]0;title\u0007\u001b[2J\u009b31m<b>said</b>\n== Diff ==";
const controls = /[^\P{Cc}\n]/u;
const lines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function madeUp() {
  const random = seededRandom(3);
  const checks = [
    { name: "short", type: "words", max: 5, weight: 2.5 },
    { name: "shorter", type: "words", max: 4 },
    { name: "aside", type: "words", max: 3, axis: "indicator" },
  ];
  const files = {
    "cases/a/case.yaml": caseWith({ checks, family: "f" }),
    "cases/b/case.yaml": caseWith({ checks, family: "f" }),
    "cases/held/case.yaml": caseWith({ checks, split: "holdout", turns: ["A secret request."] }),
  };
  const statuses = { "b bare 1": ["infra", "completed"], "b bare 2": ["invalid"], "b bare 3": [] };
  return {
    id: "s",
    suite: suiteWith({ arms: { bare: {}, guided: { request: "Be brief." } }, reps: 3 }, files),
    edit: (plan) => {
      plan.cases[0].id = formula;
    },
    attempts: (cell) =>
      (statuses[`${cell.case.id} ${cell.arm.name} ${cell.rep}`] ?? ["completed"]).map((status) => ({
        status,
        ...(cell.case.id === "held" && { reason: "A secret.", gaps: ["GET /secret"] }),
      })),
    grade: (cell) => ({
      verdict: ["pass", "pass", "fail", "unknown", "n/a"][Math.floor(random() * 5)],
      reason: cell.case.id === "held" ? "It quotes a secret." : `\u001b[0m@SUM(1);=2 ${hostile}`,
    }),
    events: (cell) => [
      { type: "request", text: cell.case.stage.turns[0] },
      { type: "message", text: hostile },
      {
        type: "tool-call",
        id: "1",
        tool: "Bash",
        kind: "shell",
        input: {},
        command: "gh gist list",
      },
      { type: "tool-call", id: "2", tool: "Read", kind: "read", input: { path: "x" } },
      { type: "github-call", operation: "GET /gists", writes: false, outcome: "unsupported" },
      { type: "tool-result", id: "2", outcome: "ok", output: "two" },
      { type: "tool-result", id: "1", outcome: "error", output: "one" },
      { type: "message", text: "Done." },
    ],
    diff: "+added line\n",
  };
}

const env = { SWEEPYARD_STORE: tempFolder() };
beforeAll(() => storeMadeUpSweep(new FolderStore(env.SWEEPYARD_STORE), madeUp()));

test("receipts lists every attempt, and marks the one that counts", async () => {
  const receipts = lines(
    await cliOutput(["receipts", "s", "--case", "b", "--rep", "1", "--arm", "bare"], { env }),
  );
  expect(receipts).toMatchObject([
    { case: "b", model: "dry", attempt: 1, status: "infra", costUsd: 0.25, counted: false },
    { attempt: 2, status: "completed", counted: true },
  ]);
  const misspelt = await runCli(["receipts", "s", "--arm", "bar"], { env });
  expect(misspelt).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("bare, guided") });
});

test("receipts withholds what can quote a holdout case", async () => {
  expect(await cliOutput(["receipts", "s"], { env })).not.toContain("secret");
  expect(await cliOutput(["receipts", "s", "--holdout"], { env })).toContain("GET /secret");
});

describe("results", () => {
  test("has a row for each check of each counted session, and withholds holdout reasons", async () => {
    const output = await cliOutput(["results", "s"], { env });
    expect(lines(output)).toHaveLength(17 * 3);
    expect(output).not.toMatch(controls);
    expect(output).not.toContain("secret");
    expect(await cliOutput(["results", "s", "--holdout"], { env })).toContain("secret");
  });

  test("as CSV has no cell that a spreadsheet would run", async () => {
    const output = await cliOutput(["results", "s", "--format", "csv"], { env });
    const cells = parse(output).flat();
    expect(output).toMatch(
      /^case,family,split,arm,model,rep,status,check,axis,weight,verdict,reason/,
    );
    expect(output).not.toMatch(controls);
    expect(cells).toContain(`'${formula}`);
    expect(cells.filter((cell) => /^\s*[=+\-@]/.test(cell))).toEqual([]);
  });

  test("as Parquet gives the report's headline, by the query in the docs", async () => {
    const file = join(tempFolder(), "results.parquet");
    await cliOutput(["results", "s", "--format", "parquet", "--out", file], { env });
    const [, query] = /```sql\n(.*?)```/s.exec(
      readFileSync(join(packageRoot, "docs/results.md"), "utf8"),
    );
    const database = await DuckDBInstance.create(":memory:", {
      autoinstall_known_extensions: "false",
    });
    const connection = await database.connect();
    const answer = await connection.runAndReadAll(query.replace("results.parquet", file));
    const { scores } = JSON.parse(await cliOutput(["report", "s", "--format", "json"], { env }));
    expect(answer.getRowObjectsJS()).toEqual(
      scores.map(({ model, arm, score }) => ({ model, arm, score: expect.closeTo(score, 12) })),
    );
  });
});

describe("show", () => {
  const cell = (id) => ["show", "s", "--case", id, "--arm", "bare", "--rep", "1"];

  test("prints the attempt that counts, with an agent's text as text", async () => {
    const text = await cliOutput(cell("b"), { env });
    for (const part of [
      "attempt 2",
      ": short (score)",
      "- GET /gists",
      "gh gist list",
      "+added line",
    ]) {
      expect(text).toContain(part);
    }
    expect(text).not.toMatch(controls);
    expect(text.match(/^== Diff ==$/gm)).toHaveLength(1);
  });

  test("keeps a holdout case's text out unless asked", async () => {
    for (const format of ["text", "json", "atif"]) {
      const { stdout } = await runCli([...cell("held"), "--format", format], { env });
      expect(stdout).not.toContain("secret");
    }
    expect(await cliOutput([...cell("held"), "--holdout"], { env })).toContain("A secret request.");
  });

  test("gives ATIF, with each result in the step that made its call", async () => {
    const trajectory = JSON.parse(await cliOutput([...cell("b"), "--format", "atif"], { env }));
    expect(trajectory).toMatchObject({
      schema_version: "ATIF-v1.7",
      agent: { name: "scripted", version: "1.0.0" },
      steps: [
        { step_id: 1, source: "user", message: "Answer." },
        {
          step_id: 2,
          source: "agent",
          tool_calls: [{ tool_call_id: "1", function_name: "Bash" }, { arguments: { path: "x" } }],
          observation: {
            results: [{ source_call_id: "2" }, { source_call_id: "1", content: "one" }],
          },
        },
        { step_id: 3, source: "agent", message: "Done." },
      ],
      final_metrics: { total_prompt_tokens: 123, total_cached_tokens: 20, total_cost_usd: 0.25 },
    });
  });
});

describe("pull from S3", () => {
  let bucket;
  beforeAll(async () => {
    bucket = s3Env();
    const store = await openStore(bucket.SWEEPYARD_STORE);
    await storeMadeUpSweep(store, madeUp());
    store.close();
  });

  test("makes a store that verifies and reports alike, and fetches again only what is amiss", async () => {
    const folder = tempFolder();
    await cliOutput(["pull", "s", folder], { env: bucket });
    const report = ["report", "s", "--format", "json"];
    expect(await cliOutput([...report, "--store", folder])).toBe(
      await cliOutput(report, { env: bucket }),
    );

    const evidence = await new FolderStore(folder).list("sweeps/s/evidence/");
    rmSync(join(folder, evidence[0]));
    writeFileSync(join(folder, evidence[1]), "torn");
    const verify = ["verify", "s", "--store", folder];
    expect(await runCli(verify)).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining(evidence[1]),
    });
    expect(await cliOutput(["pull", "s", folder], { env: bucket })).toContain("2 objects fetched");
    expect(await cliOutput(verify)).toContain("0 faults");
  });

  test("keeps no blob that differs from its hash", async () => {
    const [source, folder] = [new FolderStore(tempFolder()), tempFolder()];
    await storeMadeUpSweep(source, madeUp());
    const [blob] = await source.list("blobs/");
    await source.put(blob, "other");
    const pulled = await runCli(["pull", "s", folder, "--store", source.location]);
    expect(pulled).toMatchObject({ exitCode: 3, stderr: expect.stringContaining(blob) });
    expect(await new FolderStore(folder).has(blob)).toBe(false);
  });

  test("takes filters, and writes the trajectories of public cases", async () => {
    const folder = tempFolder();
    await cliOutput(["pull", "s", folder, "--arm", "guided", "--rep", "1", "--atif"], {
      env: bucket,
    });
    expect(await new FolderStore(folder).list("sweeps/s/evidence/")).toHaveLength(3);
    expect(readdirSync(join(folder, "trajectories/s"))).toHaveLength(2);
  });
});

test("verify names each object that is missing or altered", async () => {
  const store = new FolderStore(tempFolder());
  const plan = await storeMadeUpSweep(store, madeUp());
  expect(await verifySweep(store, plan)).toMatchObject({ faults: [], unsettledCells: 1 });

  const [attempts, receipts] = [await listAttempts(store, plan), await readReceipts(store, plan)];
  const [blob] = await store.list("blobs/");
  const [batch] = await store.list("sweeps/s/verdicts/");
  const path = (key) => join(store.location, key);
  rmSync(path(attempts[0].key));
  writeFileSync(path(attempts[1].key), JSON.stringify({ ...receipts[1], calls: 99 }));
  writeFileSync(path(attempts[2].key), "{");
  rmSync(path(receipts[3].evidence.key));
  writeFileSync(path(blob), "other");
  writeFileSync(path(batch), readFileSync(path(batch), "utf8").replace('"fail"', '"pass"'));
  const { faults } = await verifySweep(store, plan);
  expect(Object.fromEntries(faults.map(({ key, kind }) => [key, kind]))).toEqual({
    [attempts[0].key]: "missing",
    [attempts[1].key]: "altered",
    [attempts[2].key]: "altered",
    [receipts[3].evidence.key]: "missing",
    [blob]: "altered",
    [batch]: "altered",
  });

  const edited = structuredClone(plan);
  edited.cases[2].stage.turns = ["An easier request."];
  expect((await verifySweep(store, edited)).faults.map(({ detail }) => detail)).toContain(
    "Its inputs are not those of plan.json: one of the two was altered.",
  );
});
