import { marked } from "marked";
import { beforeAll, describe, expect, test } from "vitest";
import { cliOutput, runCli } from "../../tests/support/cli.ts";
import { tempFolder, writeFolder } from "../../tests/support/folders.ts";
import { rowsOf } from "../../tests/support/rows.ts";
import { storeMadeUpSweep } from "../../tests/support/stored-sweep.ts";
import { caseWith, suiteWith } from "../../tests/support/suites.ts";
import { FolderStore } from "../store/folder-store.ts";
import { readReceipts } from "../sweep/read.ts";
import { renderJunit } from "./junit.ts";
import { renderReport } from "./render.ts";
import { reportOnRows, reportOnSweep, reportSchema } from "./report.ts";

const store = new FolderStore(tempFolder());
const env = { SWEEPYARD_STORE: store.location };
const arms = { bare: {}, guided: { request: "Be brief." } };
const design = { arms, reps: 5, baseline: "bare" };
const guidedPasses = ({ arm }) => (arm.name === "guided" ? "pass" : "fail");
const dated = (day) => (plan) => {
  plan.createdAt = `2030-01-0${day}T10:00:00.000Z`;
};

let first;

beforeAll(async () => {
  const suite = suiteWith({ ...design, gate: { minScore: 0.9 } });
  first = await storeMadeUpSweep(store, {
    id: "first",
    suite,
    edit: dated(1),
    grade: guidedPasses,
  });
  await storeMadeUpSweep(store, { id: "second", suite, edit: dated(2), grade: () => "fail" });
  const stricter = caseWith({ checks: [{ name: "short", type: "words", max: 2 }] });
  await storeMadeUpSweep(store, {
    id: "third",
    suite: suiteWith(design, { "cases/a/case.yaml": stricter }),
    edit: dated(3),
    attempts: () => [
      { versions: { product: "0", protocol: 1, runner: "", image: null, host: "2.0.0" } },
    ],
    grade: guidedPasses,
  });
});

describe("report", () => {
  test("gives the public fields, a finding and its scope", async () => {
    const output = await cliOutput(["report", "first", "--format", "json"], { env });
    expect(reportSchema.parse(JSON.parse(output))).toMatchObject({
      finding: expect.stringContaining("guided did better than bare: +100.0 points"),
      scores: [
        { model: "dry", arm: "bare", score: 0 },
        { model: "dry", arm: "guided", score: 1 },
      ],
      comparisons: [{ model: "dry", arm: "guided", baseline: "bare", difference: 1, high: 1 }],
      scope: { scripted: true, sessions: 10, models: [{ hostVersions: ["1.0.0"] }] },
    });
    const text = await cliOutput(["report", "first", "--by", "case"], { env });
    for (const part of ["no evidence about any model", "Date: 2030-01-01", "Fixture revision: "]) {
      expect(text).toContain(part);
    }
  });

  test("counts replaced, curtailed, invalid, missing and unscored sessions", async () => {
    const own = new FolderStore(tempFolder());
    const histories = [
      [{ status: "infra", costUsd: null }, {}],
      [{ status: "curtailed", gaps: ["GET /gists"] }],
      [{ status: "invalid" }],
      [{ status: "not-run", costUsd: 0 }],
      [{}],
    ];
    const plan = await storeMadeUpSweep(own, {
      id: "rough",
      suite: suiteWith({ reps: 5 }),
      attempts: ({ rep }) => histories[rep - 1],
      grade: ({ rep }) => ["pass", "unknown", "fail", "fail", undefined][rep - 1],
    });
    const { scores, cautions, diagnostics } = await reportOnSweep(own, plan);
    expect(scores[0]).toMatchObject({ score: 1, worst: 0.2, best: 1 });
    expect(scores[0].sessions).toEqual({
      planned: 5,
      completed: 2,
      curtailed: 1,
      invalid: 1,
      missing: 1,
      unknown: 2,
      replaced: 1,
    });
    expect(diagnostics[0]).toMatchObject({ spentUsd: 1, unknownCosts: 1, turns: { mean: 2 } });
    expect(cautions.join()).toMatch(/could not answer a call in 1 session.*GET \/gists/);
    expect(cautions.join()).toContain("1 session still to be scored");
  });

  test("dates reused sessions, and reads a re-check without them", async () => {
    const earlier = await readReceipts(store, first);
    const plan = await storeMadeUpSweep(store, {
      id: "again",
      suite: suiteWith({ ...design, name: "re-check", reps: 10 }),
      attempts: ({ arm, rep }) => {
        const old = earlier.find((one) => one.arm === arm.name && one.rep === rep);
        const reusedFrom = { sweep: "first", id: old?.id };
        return [old ? { reusedFrom, startedAt: old.startedAt, evidence: old.evidence } : {}];
      },
      grade: (cell) => (cell.rep <= 5 ? guidedPasses(cell) : "fail"),
    });
    const whole = await reportOnSweep(store, plan);
    expect(whole.cautions).toContain("Reused: 5 sessions of guided, from first, run 2030-01-01.");
    expect(whole.scores[1].score).toBe(0.5);

    const recheck = await reportOnSweep(store, plan, { recheckOf: "first" });
    expect(recheck.comparisons[0].difference).toBe(0);
    expect(recheck.earlier.arms[1]).toMatchObject({ score: 0, earlier: 1, pooled: 0.5 });
  });

  test("says what differs from another sweep", async () => {
    const text = await cliOutput(["report", "third", "--against", "first"], { env });
    expect(text).toContain("Since first: Checks changed: a/short.");
    expect(text).toMatch(/Models changed: dry .*version\s1\.0\.0.*version\s+2\.0\.0/s);
  });

  test("shows the exact test of a rows file", async () => {
    const rows = [
      ...rowsOf("bare", "x", "PPPPPPPPPPPPPPF"),
      ...rowsOf("new", "x", "PPPPPPPPPFFFFFF"),
    ];
    const cwd = writeFolder({ "r.jsonl": rows.map((row) => JSON.stringify(row)).join("\n") });
    expect(await cliOutput(["report", "--rows", "r.jsonl"], { cwd })).toMatch(
      /9\/15 +14\/15 +0\.040/,
    );
  });

  test.each([[[]], [["absent"]], [["first", "--baseline", "absent"]]])(
    "refuses %j",
    async (args) => {
      expect(await runCli(["report", ...args], { env })).toMatchObject({ exitCode: 2, stdout: "" });
    },
  );
});

describe("a hostile name", () => {
  const name =
    '<img src=x>|[a](http://b.test) www.c.test @d **e** "\n# f \u001b[2J\u001b]0;g\u0007\u202e';
  const rows = [...rowsOf("bare", name, "FFF"), ...rowsOf(name, name, "PPP")];
  const report = reportOnRows(name, rows);

  test("stays text in a terminal", () => {
    const text = renderReport(report, "text", ["case"]);
    expect(text).toContain("<img src=x>");
    expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  });

  test("stays text in Markdown", () => {
    const html = marked.parse(renderReport(report, "md", ["case"]));
    const tags = new Set(html.match(/(?<=<)\w+/g));
    expect([...tags].sort().join(" ")).toBe("h2 h3 li p table tbody td th thead tr ul");
    expect(html).not.toContain("@d");
  });

  test("stays text in JUnit", () => {
    const xml = renderJunit(report);
    expect(xml).toContain('tests="1" failures="1" errors="0" skipped="0"');
    expect(xml).toContain("&lt;img src=x&gt;");
    expect(xml).not.toMatch(/<img|\*\* "|[^\P{Cc}\n]/u);
  });
});

test.each([
  [["first"], 0, "The gate passes"],
  [["second"], 1, "score of at least 90.0%"],
  [["second", "--min-score", "0"], 0, "no evidence about any model"],
  [["second", "--min-score", "0", "--against", "first"], 1, "-100.0 points"],
  [["third", "--against", "first"], 3, "Checks changed: a/short"],
  [["third", "--against", "first", "--allow-changed"], 0, "Checks changed: a/short"],
  [["first", "--improves"], 3, "holdout"],
  [["third"], 2, ""],
])("gate %j exits with %i", async (args, exitCode, part) => {
  const result = await runCli(["gate", ...args], { env });
  expect(result).toMatchObject({ exitCode, stdout: expect.stringContaining(part) });
});

test("trend follows one suite, and marks where an input changed", async () => {
  const { sweeps } = JSON.parse(await cliOutput(["trend", "test", "--format", "json"], { env }));
  const seen = sweeps.map(({ id, scores, changes }) => [
    id,
    scores[1].score,
    changes.map(({ kind }) => kind),
  ]);
  expect(seen).toEqual([
    ["first", 1, []],
    ["second", 0, []],
    ["third", 1, ["graders", "hosts"]],
  ]);
  expect(await cliOutput(["trend", "third"], { env })).toMatch(/third .* graders changed/);
});
