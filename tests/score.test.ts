import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cliOutput, runCli } from "./support/cli.ts";
import { tempFolder } from "./support/folders.ts";
import { latch } from "./support/gateway.ts";
import { mockProvider } from "./support/mock-provider.ts";
import { accepted, fix, script, totalSuite } from "./support/total-suite.ts";

const short = { name: "short", type: "words", max: 2 };
const caseWith = (...checks) => ({ total: { checks, scripts: { good: script([fix]) } } });

async function sweepOf(suite, env = {}) {
  const store = tempFolder();
  const options = { env: { SWEEPYARD_STORE: store, ...env } };
  await cliOutput(["run", suite, "--id", "s", "--sandbox", "process"], options);
  const linesOf = (text) =>
    text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const verdicts = join(store, "sweeps/s/verdicts");
  return {
    score: (...args) => runCli(["score", "s", "--sandbox", "process", ...args], options),
    reuse: () =>
      cliOutput(["run", suite, "--id", "t", "--reuse", "s", "--sandbox", "process"], options),
    status: async () => JSON.parse(await cliOutput(["status", "s", "--json"], options)),
    receipts: () => cliOutput(["receipts", "s"], options),
    results: async () => linesOf(await cliOutput(["results", "s", "--format", "jsonl"], options)),
    stored: () =>
      readdirSync(verdicts).flatMap((name) => linesOf(readFileSync(join(verdicts, name), "utf8"))),
  };
}

test("an edit re-grades that check alone, and a changed case is refused", async () => {
  const suite = totalSuite(caseWith(short, accepted));
  const sweep = await sweepOf(suite);
  const receipts = await sweep.receipts();
  expect(await sweep.results()).toMatchObject([{ verdict: "fail" }, { verdict: "pass" }]);

  totalSuite(caseWith({ ...short, max: 9 }, { ...accepted, name: "right", weight: 2 }), {}, suite);
  expect(await sweep.score(suite)).toMatchObject({ exitCode: 0 });
  expect(await sweep.results()).toMatchObject([
    { check: "short", verdict: "pass" },
    { check: "right", verdict: "pass", weight: 2 },
  ]);
  expect(sweep.stored().map(({ check }) => check)).toEqual(["short", "accepted", "short"]);
  expect(await sweep.receipts()).toBe(receipts);

  totalSuite({ total: { ...caseWith(short).total, turns: ["Another task."] } }, {}, suite);
  const changed = await sweep.score(suite);
  expect(changed.stderr).toContain("total: its requests changed");
  expect(changed.exitCode).toBe(2);

  totalSuite(caseWith({ name: "ran", type: "tool-used", program: "make" }), {}, suite);
  expect((await sweep.score(suite)).stderr).toContain("did not record runs of make");
});

test("a reused session brings its verdicts", async () => {
  const log = join(tempFolder(), "runs");
  const suite = totalSuite(
    caseWith({ name: "logged", type: "command", run: `echo ran >> ${log}` }),
  );
  const report = await (await sweepOf(suite)).reuse();
  expect(report).toContain("100");
  expect(readFileSync(log, "utf8")).toBe("ran\n");
});

test("a judge of scripted sessions spends only when asked, within the budget, and once", async () => {
  const text = JSON.stringify({ reason: "Curt.", verdict: "fail" });
  const held = latch();
  const { requests, baseUrl, close } = await mockProvider(() => ({ text, hold: held.opened }));
  onTestFinished(close);
  const paths = () => requests.map(({ path }) => path);
  const judge = { type: "judge", criteria: "Kind.", votes: 2 };
  const price = { input: 1, output: 1 };
  const checks = caseWith(
    { ...judge, name: "first" },
    { ...judge, name: "second", model: "openai/b" },
    { ...judge, name: "moot", criteria: "Clear.", requires: "short" },
    short,
  );
  const settings = {
    judge: "anthropic/a",
    providers: { anthropic: { baseUrl }, openai: { baseUrl } },
    prices: { a: price, b: price },
  };
  const env = { ANTHROPIC_API_KEY: "made-up-key-a", OPENAI_API_KEY: "made-up-key-b" };
  const sweep = await sweepOf(totalSuite(checks, settings), env);
  expect((await sweep.results())[0]).toMatchObject({
    verdict: "pass",
    reason: expect.stringMatching(/^Scripted/),
  });
  expect((await sweep.score("--live-judge")).stderr).toContain("the sweep has no cap");
  expect(paths()).toEqual([]);

  const first = sweep.score("--budget-calls", "3");
  await expect.poll(paths).not.toEqual([]);
  const second = await sweep.score();
  expect(second).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("count its cap") });
  held.open();
  expect(await first).toMatchObject({ exitCode: 3 });
  expect(paths()).toEqual(["/v1/messages", "/v1/messages", "/v1/responses"]);
  expect(await sweep.results()).toMatchObject([
    { verdict: "fail", reason: "2 of 2 votes: Curt." },
    { verdict: "unknown" },
    { verdict: "fail", reason: "It requires short, which failed." },
    { verdict: "fail" },
  ]);

  expect(await sweep.score("--budget-calls", "9")).toMatchObject({ exitCode: 0 });
  expect(paths().slice(3)).toEqual(["/v1/responses"]);
  expect(await sweep.status()).toMatchObject({ budget: { calls: 9 }, spend: { calls: 4 } });
  expect((await sweep.results())[1]).toMatchObject({
    verdict: "fail",
    reason: "2 of 2 votes: Curt.",
  });
});
