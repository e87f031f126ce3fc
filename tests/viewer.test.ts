import { readdirSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { percent, points } from "../orchestrator/stats/figures.ts";
import { FolderStore } from "../orchestrator/store/folder-store.ts";
import { writeState } from "../orchestrator/sweep/state.ts";
import { openBrowser, openPage, startView } from "./support/browser.ts";
import { cliOutput, runCli } from "./support/cli.ts";
import { tempFolder } from "./support/folders.ts";
import { storeMadeUpSweep } from "./support/stored-sweep.ts";
import { caseWith, suiteWith } from "./support/suites.ts";

const markup = "</script><!--style--><img src=x onerror=alert(1)>$&";
const name = `=1+1 ${markup} \u001b[2J\u202e`;
const shownName = `=1+1 ${markup} ␛[2J\ufffd`;
const secret = "A secret request.";

const folder = tempFolder();
const store = new FolderStore(folder);
const checks = [{ name: "short", type: "words", max: 5 }];
const remark = { id: 1, author: "agent", body: name, seeded: false };
const pull = {
  ...{ ...remark, number: 7, title: "Add x", state: "open", draft: false, comments: [remark] },
  ...{ head: "x", base: "main", headCommit: "abc1234", baseCommit: "0", blockers: [] },
  ...{ labels: [], assignees: [], reviewers: [], reviews: [], threads: [] },
};
const commit = { hash: "abc1234", subject: name, body: "", paths: [], parents: [], kept: true };
const sweep = {
  id: "s",
  suite: suiteWith(
    { arms: { bare: {}, guided: { request: "Be brief." } }, reps: 3 },
    {
      "cases/b/case.yaml": caseWith({ checks }),
      "cases/held/case.yaml": caseWith({ checks, split: "holdout", turns: [secret] }),
    },
  ),
  edit: (plan) => Object.assign(plan.cases[0], { id: name, family: name }),
  attempts: ({ case: { id }, arm, rep }) =>
    id === "b" && arm.name === "bare" && rep === 3 ? [{ status: "infra" }, {}] : [{}],
  grade: ({ case: { id }, arm, rep }) => ({
    verdict: arm.name === "guided" || rep === 1 ? "pass" : "fail",
    reason: id === "held" ? secret : name,
    evidence: [
      { event: 400 },
      { path: "x.js", line: 2 },
      { pullRequest: 7 },
      { commit: "abc1234" },
    ],
  }),
  events: ({ case: { id }, arm }) => [
    { type: "request", text: id === "held" ? secret : name },
    { type: "tool-call", id: "1", tool: "Bash", kind: "shell", input: {}, command: name },
    { type: "github-call", operation: "GET /gists", writes: false, outcome: "unsupported" },
    ...Array.from({ length: 397 }, () => ({ type: "skill-load", name: "filler" })),
    { type: "message", text: `The last word of ${arm.name}.` },
  ],
  diff: `diff --git a/x.js b/x.js\n--- a/x.js\n+++ b/x.js\n@@ -1 +1,2 @@\n first\n+${name}\n`,
  outcome: {
    git: { startBranch: "main", branch: "x", head: "abc1234", refs: [], commits: [commit] },
    github: { repository: "acme/app", issues: [], releases: [], pullRequests: [pull] },
  },
};

let browser, view, report;

beforeAll(async () => {
  const earlier = {
    ...sweep,
    id: "earlier",
    edit: (plan) => Object.assign(plan, { createdAt: "2020-01-01T00:00:00Z" }),
  };
  await Promise.all([storeMadeUpSweep(store, earlier), storeMadeUpSweep(store, sweep)]);
  [browser, view, report] = await Promise.all([
    openBrowser(),
    startView(["--store", folder]),
    cliOutput(["report", "s", "--store", folder, "--format", "json"]).then(JSON.parse),
  ]);
});

afterAll(() => browser?.close());

const region = (page, label) => page.getByRole("region", { name: label, exact: true });
const focused = (page) => page.evaluate(() => document.activeElement.textContent);
const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

async function expectOnlyText(page) {
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.locator("main").textContent()).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
}

test("the file draws the JSON's numbers with no request, and fits a narrow screen", async () => {
  const html = await cliOutput(["report", "s", "--store", folder, "--format", "html"]);
  expect(html).not.toContain(secret);
  const file = join(tempFolder(), "report.html");
  writeFileSync(file, html);
  const page = await openPage(browser, pathToFileURL(file).href, {
    viewport: { width: 360, height: 700 },
  });

  expect(await page.locator("h1 + p").textContent()).toBe(report.finding);
  expect(await page.getByLabel("Cautions").textContent()).toContain("Scripted");
  await region(page, "Difference from bare")
    .getByText(points(report.comparisons[0].difference), { exact: true })
    .waitFor();
  const heat = region(page, "Score by family").locator("tbody tr");
  expect(await heat.first().locator("> *").allTextContents()).toEqual([
    shownName,
    "33.3%",
    "100.0%",
  ]);
  expect(await heat.last().locator("td").allTextContents()).toEqual(
    report.scores.map(({ score }) => percent(score)),
  );
  expect(await region(page, "Score against cost").locator("svg title").allTextContents()).toEqual([
    "bare with dry: 33.3%, 0.250 dollars",
    "guided with dry: 100.0%, 0.250 dollars",
  ]);
  expect(await region(page, "Trend").locator("circle").count()).toBe(4);
  expect(await region(page, "Trend").textContent()).toContain("not comparable");

  await region(page, "Difference from bare").getByLabel("By").selectOption("case");
  await expect.poll(() => region(page, "Difference from bare").locator("circle").count()).toBe(3);
  await expectOnlyText(page);
  expect(await overflow(page)).toBe(0);
  expect(await page.evaluate(() => performance.getEntriesByType("resource").length)).toBe(0);

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe("rgb(255, 255, 255)");
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await background()).toBe("rgb(20, 23, 28)");
});

test("the keyboard leads from a number to two arms, and from a verdict to its evidence", async () => {
  const page = await openPage(browser, view.url);
  const follow = async (locator) => {
    await locator.waitFor();
    await expect
      .poll(
        async () => {
          await page.keyboard.press("Tab");
          return locator.evaluate((element) => element === document.activeElement);
        },
        { interval: 1 },
      )
      .toBe(true);
    await page.keyboard.press("Enter");
  };
  await follow(page.getByRole("link", { name: "s", exact: true }));
  await follow(region(page, "Score by family").getByRole("link").first());
  await page.getByText("3 of 19 sessions").waitFor();
  await expectOnlyText(page);
  await follow(page.getByRole("link", { name: "beside guided" }).nth(1));

  const [bare, guided] = ["bare", "guided"].map((arm) => page.getByRole("article", { name: arm }));
  expect(await region(bare, "Verdicts").textContent()).toContain("fail short");
  expect(await region(guided, "Verdicts").textContent()).toContain("pass short");
  expect((await bare.boundingBox()).y).toBe((await guided.boundingBox()).y);
  expect(await page.title()).toBe(shownName);
  expect(await region(bare, "Transcript").locator("pre").allTextContents()).toEqual([
    shownName,
    shownName,
  ]);
  expect(await bare.locator(".notice").textContent()).toContain("GET /gists");

  await follow(bare.getByRole("button", { name: "event #400" }));
  await expect.poll(() => focused(page)).toContain("The last word of bare.");
  await guided.getByRole("button", { name: "x.js:2" }).click();
  await expect.poll(() => focused(page)).toBe(`+${shownName}`);
  await guided.getByRole("button", { name: "pull request #7" }).click();
  await expect.poll(() => focused(page)).toContain("Pull request #7: Add x");
  await guided.getByRole("button", { name: "commit abc1234" }).click();
  await expect.poll(() => focused(page)).toContain(`abc1234 ${shownName}`);
  await expectOnlyText(page);
  await page.setViewportSize({ width: 360, height: 700 });
  expect(await overflow(page)).toBe(0);
});

test("a count leads to as many sessions as it counts", async () => {
  const page = await openPage(browser, `${view.url}#/sweeps/s`);
  await region(page, "What is not known").getByRole("link", { name: "1", exact: true }).click();
  await page.getByText("1 of 19 sessions").waitFor();
  expect(await page.locator("tbody").textContent()).toContain("infra");
  await page.goBack();
  await region(page, "Difference from bare").getByRole("link").click();
  await page.getByText("19 of 19 sessions").waitFor();
});

test("a running sweep's page follows it without a reload", async () => {
  const launch = {
    id: "l",
    at: new Date().toISOString(),
    budget: {},
    score: true,
    done: 0,
    earlier: {},
    fleet: null,
  };
  const unfinished = { ...sweep, id: "live", attempts: ({ rep }) => (rep === 1 ? [{}] : []) };
  const plan = await storeMadeUpSweep(store, unfinished);
  await writeState(store, "live", { phase: "running", launch });
  const page = await openPage(browser, `${view.url}#/sweeps/live`);
  await page.getByText("6/18 done").waitFor();
  await page.getByText("12 missing sessions").waitFor();

  const edit = (again) => Object.assign(again, plan);
  await storeMadeUpSweep(store, {
    ...sweep,
    id: "live",
    edit,
    attempts: ({ rep }) => (rep > 1 ? [{}] : []),
  });
  await writeState(store, "live", { phase: "finished", launch });
  await page.getByText("18/18 done").waitFor();
  await page.getByText(report.finding).waitFor();
});

describe("the server", () => {
  const read = async (url, path) => (await fetch(`${url}api/sweeps/s/${path}`)).text();

  test("gives a holdout's text only with --holdout, and writes nothing to the store", async () => {
    const keys = () => readdirSync(folder, { recursive: true });
    const before = keys();
    const held = `sessions/${report.sessions.find((one) => one.case === "held").id}`;
    for (const path of ["report", "trend", "progress", "sessions", held]) {
      expect(await read(view.url, path)).not.toContain(secret);
    }
    expect(await read(view.url, held)).toContain("--holdout shows it");
    const open = await startView(["s", "--store", folder, "--holdout"]);
    expect(await read(open.url, held)).toContain(secret);
    expect((await open.stop("SIGINT")).exitCode).toBe(0);
    expect(keys()).toEqual(before);
  });

  test("answers only to its own name, at the address that it printed", async () => {
    const statusAs = (host) =>
      new Promise((resolve) =>
        get(view.url, { headers: { host } }, (response) => resolve(response.resume().statusCode)),
      );
    const hosts = ["localhost:8000", "127.0.0.1:8000", "other.test", "localhost.other.test"];
    expect(await Promise.all(hosts.map(statusAs))).toEqual([200, 200, 403, 403]);
    expect((await fetch(new URL("/api/sweeps", view.url))).status).toBe(404);
  });

  test("names an unknown sweep, and a port that is taken", async () => {
    const [unknown, taken] = await Promise.all([
      runCli(["view", "nope", "--store", folder]),
      runCli(["view", "--store", folder, "--port", new URL(view.url).port]),
    ]);
    expect(unknown).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("no sweep nope"),
    });
    expect(taken).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("another --port") });
  });
});
