import { expect, onTestFinished, test } from "vitest";
import { runCli } from "./support/cli.ts";
import { tempFolder, writeFolder } from "./support/folders.ts";
import { plantedKey } from "./support/gateway.ts";
import { mockPrice, mockProvider } from "./support/mock-provider.ts";
import { dockerEnv, privateRedis, runnerImage } from "./support/services.ts";
import { newId, receiptsOf, resultsOf, startWorker } from "./support/sweeps.ts";

const timeLimitSeconds = 10;

const storm = [
  { status: 429, error: { type: "rate_limit_error" }, headers: { "retry-after": "1" } },
  { status: 529, error: { type: "overloaded_error" } },
  { errorAt: "opening", error: { type: "overloaded_error" } },
  // It lasts longer than a session may.
  {
    status: 429,
    error: { type: "insufficient_quota" },
    headers: { "retry-after": `${timeLimitSeconds + 1}` },
  },
  { status: 529, error: { type: "overloaded_error" } },
];

test("a storm of 429s, 529s and a quota reset fails and curtails no session of a real host", async () => {
  const tries = new Map();
  const mock = await mockProvider(({ raw }) => {
    tries.set(raw, (tries.get(raw) ?? 0) + 1);
    const answer = storm[tries.get(raw) - 1] ?? {};
    // One quota for each provider is enough.
    const isRepeat =
      answer === storm[3] && [...tries.values()].filter((count) => count > 3).length > 2;
    return isRepeat ? storm[1] : answer;
  });
  onTestFinished(mock.close);
  await runnerImage();
  const id = newId("storm");
  const keys = { ANTHROPIC_API_KEY: plantedKey, OPENAI_API_KEY: plantedKey };
  const env = {
    ...(await privateRedis()).env,
    ...dockerEnv(),
    ...keys,
    SWEEPYARD_STORE: tempFolder(),
  };
  const suite = writeFolder({
    "sweep.yaml": {
      reps: 1,
      arms: { bare: {}, guided: { instructions: "guided.md" } },
      models: {
        claude: { host: "claude-code", model: "claude-sonnet-5-5" },
        codex: { host: "codex", model: "gpt-5.5" },
      },
      providers: { anthropic: { baseUrl: mock.baseUrl }, openai: { baseUrl: mock.baseUrl } },
      prices: { "claude-sonnet-5-5": mockPrice, "gpt-5.5": mockPrice },
      budget: { usd: 50 },
    },
    "guided.md": "Answer in three words or fewer.",
    "cases/greet/case.yaml": {
      turns: ["Say hello."],
      timeout: `${timeLimitSeconds}s`,
      checks: [{ name: "done", type: "regex", pattern: "Done" }],
    },
  });
  const workers = await Promise.all([1, 2].map(() => startWorker(["-j", "2"], { env })));
  const { exitCode, stderr } = await runCli(["run", suite, "--id", id], { env });
  await Promise.all(workers.map((worker) => worker.stop()));

  expect(exitCode, stderr).toBe(0);
  const receipts = await receiptsOf(id, env);
  expect(receipts).toMatchObject(Array(4).fill({ status: "completed", attempt: 1 }));
  expect(receipts.some(({ durationMs }) => durationMs > timeLimitSeconds * 1000)).toBe(true);
  expect((await resultsOf(id, env)).map(({ verdict }) => verdict)).toEqual(Array(4).fill("pass"));
  expect(mock.requests.length).toBeGreaterThanOrEqual(4 * (storm.length + 1));
});
