import { describe, expect, test } from "vitest";
import { cliOutput } from "../../tests/support/cli.ts";
import { tempFolder } from "../../tests/support/folders.ts";
import { stepSuite } from "../../tests/support/sweeps.ts";
import { InputError } from "../errors.ts";
import { FolderStore } from "../store/folder-store.ts";
import { readPlan, readReceipts } from "../sweep/read.ts";
import { checkBudget } from "./check.ts";
import { estimate } from "./estimate.ts";

const sonnet = { host: "claude-code", provider: "anthropic", model: "claude-sonnet-5-5" };
const codex = { host: "codex", provider: "openai", model: "gpt-5.5" };
const unpriced = { ...sonnet, model: "claude-unlisted" };
const scripted = { host: "scripted", provider: null, model: "scripted" };
const judged = { judge: "claude-unlisted", cases: [{ checks: [{ type: "judge", options: {} }] }] };

function check(model, budget, more = {}, rehearse = false) {
  return checkBudget({ models: [model], arms: [], cases: [], prices: {}, ...more }, budget, {
    rehearse,
  });
}

describe("planning", () => {
  test.each([
    ["Sonnet under $5", sonnet, { usd: 5 }],
    ["Codex under $5", codex, { usd: 5 }],
    ["a small cap with a small output limit", { ...sonnet, maxOutputTokens: 8000 }, { usd: 0.25 }],
    ["the word uncapped", unpriced, { uncapped: true }],
    ["an unpriced model under a cap on calls", unpriced, { calls: 10 }],
    [
      "a stated price",
      unpriced,
      { usd: 5 },
      { prices: { "claude-unlisted": { input: 1, output: 1 } } },
    ],
    ["scripted sessions, which no judge is paid to read", scripted, {}, judged],
    ["any rehearsal", unpriced, {}, {}, true],
  ])("accepts %s", async (_, ...args) => {
    await expect(check(...args)).resolves.toBeUndefined();
  });

  test.each([
    [/no cap.*uncapped: true/, sonnet, {}],
    [/no cap/, scripted, {}, { arms: [{ prepare: { agent: sonnet } }] }],
    [/needs a price for claude-unlisted/, unpriced, { calls: 5, pool: { usd: 5 } }],
    [/needs a price for claude-unlisted/, sonnet, { usd: 5 }, judged],
    [/^budget is \$1.00, but one request .* \$1.43.*maxOutputTokens/, sonnet, { usd: 1 }],
    [/^budget.session is 1,000 tokens/, sonnet, { session: { tokens: 1000 } }],
    [/Raise the cap\.$/, { ...codex, maxOutputTokens: 10 }, { usd: 1 }],
  ])("refuses with %s", async (message, ...args) => {
    await expect(check(...args)).rejects.toThrow(InputError);
    await expect(check(...args)).rejects.toThrow(message);
  });
});

test("an estimate scales earlier sessions of the same agent, and there is none without them", async () => {
  const store = new FolderStore(tempFolder());
  const flags = ["--id", "s", "--sandbox", "process", "--no-score", "--store", store.location];
  await cliOutput(["run", stepSuite(1), ...flags]);
  const plan = await readPlan(store, "s");
  const [a, b] = await readReceipts(store, plan);
  expect(await estimate(store, { ...plan, reps: 10 })).toEqual({
    usd: 0,
    sessionMs: 10 * (a.durationMs + b.durationMs),
    basis: 2,
  });
  expect(await estimate(store, { ...plan, models: [...plan.models, sonnet] })).toBeUndefined();
});
