import { appendFileSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { previewSession } from "../orchestrator/learning/sessions/imports.ts";
import { parseEvidence } from "../orchestrator/scoring/read-evidence.ts";
import { openBrowser, openPage } from "./support/browser.ts";
import { cliOutput, runCli } from "./support/cli.ts";
import { tempFolder, writeFolder } from "./support/folders.ts";
import { dockerEnv, runnerImage, s3Env } from "./support/services.ts";
import { newId, receiptsOf } from "./support/sweeps.ts";
import { walkThrough } from "./support/walk-through.ts";

const models = {
  claude: { host: "claude-code", model: "claude-sonnet-5-6", effort: "high" },
  codex: { host: "codex", model: "gpt-5.5", effort: "high" },
  pi: { host: "pi", model: "claude-sonnet-4-6", effort: "high" },
};
const turns = ["Write a note.", "Thanks."];
const plain = [{ run: "git commit --allow-empty -m Note" }, { say: "Done." }, { say: "Welcome." }];
const subagent = { description: "Look", prompt: "Look around.", run_in_background: false };
const delegating = [
  { tool: "Agent", input: { ...subagent, subagent_type: "general-purpose" } },
  ...["Seen.", "Done.", "Welcome."].map((say) => ({ say })),
];

/** Has the real CLIs play a script, and gives each one's receipt and own session file. */
async function rehearse(agents, requests, steps) {
  const [id, store] = [newId("learning"), tempFolder()];
  const env = { ...dockerEnv(), SWEEPYARD_STORE: store };
  const price = { input: 1, output: 1 };
  const prices = Object.fromEntries(Object.values(models).map(({ model }) => [model, price]));
  const checks = [{ name: "short", type: "words", max: 50 }];
  const suite = writeFolder({
    "sweep.yaml": { reps: 1, arms: { bare: {} }, models: agents, prices },
    "cases/a/case.yaml": { turns: requests, checks, scripts: { only: { steps } } },
  });
  await cliOutput(["run", suite, "--id", id, "--rehearse", "--no-score"], { env });
  const sessions = (await receiptsOf(id, env)).map(async (receipt) => {
    const { members } = await parseEvidence(readFileSync(join(store, receipt.evidence.key)));
    const files = [...members].filter(([name]) => name.startsWith("transcript/"));
    const own = files.find(([name]) => name.endsWith(".jsonl") && !name.includes("subagents"));
    return [
      receipt.model,
      { receipt, file: join(writeFolder(Object.fromEntries(files)), own?.[0] ?? "") },
    ];
  });
  return Object.fromEntries(await Promise.all(sessions));
}

let real;
let compacted;
let browser;

beforeAll(async () => {
  await runnerImage();
  [real, compacted, browser] = await Promise.all([
    rehearse(models, turns, plain),
    rehearse({ claude: models.claude }, [turns[0], "/compact", turns[1]], delegating),
    openBrowser(),
  ]);
}, 600_000);

afterAll(() => browser?.close());

const preview = (session) => previewSession({ session, children: [], attachments: [] });
const ofType = ({ timeline }, wanted) => timeline.filter(({ type }) => type === wanted);

test.each(Object.keys(models))("%s's own file gives what the gateway metered", async (name) => {
  const { file, receipt } = real[name];
  const session = await preview(file);
  expect(session).toMatchObject({
    host: receipt.host,
    usage: { total: receipt.usage, calls: receipt.calls, callsWithUsage: receipt.calls },
  });
  expect(ofType(session, "request").map(({ text }) => text)).toEqual(turns);
  expect(ofType(session, "setting").map(({ value }) => value)).toEqual([receipt.modelId, "high"]);
  expect(ofType(session, "tool-call")).toMatchObject([{ kind: "shell", command: plain[0]?.run }]);
});

test("Claude Code's subagent is found, and its compaction loses no turn", async () => {
  const { file, receipt } = compacted.claude;
  const session = await preview(file);
  expect(session).toMatchObject({ turns: 2, compactions: 1, delegations: 1, abandoned: 0 });
  expect(session.sources.map(({ role }) => role)).toEqual(["session", "child"]);
  expect(session.usage.reportedByHost).toEqual(receipt.usage);
  expect(session.usage.total.output).toBeLessThan(receipt.usage.output);
});

async function review(url) {
  const page = await openPage(browser, `${url}#/sweeps/trial/review`);
  const click = (role, name) => page.getByRole(role, { name, exact: true }).click();
  await click("link", "Start reviewing");
  await click("button", "Defect");
  await page.getByRole("region", { name: /The grader.s verdict/ }).waitFor();

  await page.goto(`${url}#/sweeps/trial/compare`);
  await click("button", "Open comparison");
  await click("link", "Start comparing");
  await page.getByText("I wrote the note.").waitFor();
  expect(await page.getByText(/[AB] was /).count()).toBe(0);
  await click("button", "A is better");
  await click("button", "Reveal");
  await page.getByText(/A was (bare|ask-first)/).waitFor();
}

test.each([
  ["a folder", "claude", () => ({ SWEEPYARD_STORE: tempFolder() })],
  ["S3", "pi", s3Env],
])(
  "the worked example walks the whole loop on %s",
  { timeout: 600_000 },
  async (_, host, storeEnv) => {
    const [cwd, home] = [tempFolder(), tempFolder()];
    const env = { ...storeEnv(), HOME: home, SESSION: real[host].file };
    const walk = walkThrough(["docs/learning-loop.md"], { cwd, env });
    const json = async (...args) => JSON.parse(await cliOutput(args, { env, cwd }));

    expect(await walk.runUntil("sweepyard view")).toMatch(
      /\[1:4\] NOTE, finding.*\n +I asked for an edit/,
    );
    expect(statSync(join(home, ".sweepyard-private")).mode & 0o777).toBe(0o700);
    expect(readFileSync(join(cwd, "shop/cases/edit/case.yaml"), "utf8")).toContain(turns[0]);
    expect((await json("next", "--json")).next).toBe("sweepyard view trial");

    await review(await walk.view());

    const output = await walk.runRest();
    expect(output).toContain("0 only grading, and 4 nothing");
    expect(readFileSync(join(cwd, "adopted/instructions.md"), "utf8")).toContain("only when asked");
    const later = await json("report", "later", "--format", "json");
    expect(later.cautions).toContainEqual(
      expect.stringMatching(
        /^Pinned: active is revision 1 of shop\. Waived: scripted \(An example\)/,
      ),
    );
    const guidance = (await receiptsOf("later", env)).map(({ arm, inputs }) => [
      arm,
      inputs.guidance,
    ]);
    expect(new Map(guidance).get("active")).toBe(new Map(guidance).get("ask-first"));
    expect(await json("next", "trial", "--json")).toMatchObject({
      sweep: { hypothesis: { name: "fewer-commits" }, labels: { done: 1 }, choices: { done: 1 } },
      scopes: [
        {
          revisions: [
            { kind: "activation", arm: "ask-first", outcomes: [{ kind: "escape" }] },
            { kind: "rollback", arm: "bare" },
          ],
        },
      ],
    });
  },
);

test("an import ignores the shared store, keeps exact bytes, and refuses changed ones", async () => {
  const bytes = readFileSync(real.codex.file, "utf8");
  const cwd = writeFolder({ "s.jsonl": bytes, "ledger.txt": "one\r\n" });
  const env = { HOME: tempFolder(), SWEEPYARD_STORE: join(cwd, "shared") };
  const session = (...args) => runCli(["session", ...args], { cwd, env });
  const files = ["s.jsonl", "--attach", "ledger.txt"];
  const { digest } = JSON.parse((await session("preview", ...files, "--json")).stdout);

  const id = (await session("import", ...files, "--expect", digest)).stdout.trim();
  expect((await session("show", id, "--raw", "1")).stdout).toBe(bytes);
  expect(existsSync(env.SWEEPYARD_STORE)).toBe(false);

  appendFileSync(join(cwd, "ledger.txt"), "two");
  expect(await session("import", ...files, "--expect", digest)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Nothing was stored"),
  });
});
