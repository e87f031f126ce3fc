import { writeFolder } from "../../tests/support/folders.ts";
import { mockPrice, mockProvider } from "../../tests/support/mock-provider.ts";
import type { Benchmark, Figure } from "./benchmark.ts";
import { runOnFleet } from "./fleet.ts";

const concurrency = 2;
const answerMs = 4_000;

async function measure(workers: number, sessionsForSlot: number): Promise<Figure> {
  const provider = await mockProvider(() => ({ hold: answerMs }));
  const slotCount = workers * concurrency;
  const suite = writeFolder({
    "sweep.yaml": {
      reps: slotCount * sessionsForSlot,
      arms: { bare: {} },
      models: { slow: { host: "claude-code", model: "mock" } },
      providers: { anthropic: { baseUrl: provider.baseUrl } },
      prices: { mock: mockPrice },
      budget: { usd: 1000 },
    },
    "cases/wait/case.yaml": {
      turns: ["Wait."],
      checks: [{ name: "short", type: "words", max: 5 }],
    },
  });
  const env = { ANTHROPIC_API_KEY: "made-up-key" };
  const { receipts } = await runOnFleet(suite, { workers, concurrency, env }).finally(
    provider.close,
  );

  // Once the last session has started, no work is waiting, and an idle slot is no loss.
  const spans = receipts.map(({ startedAt, durationMs }) => ({
    start: Date.parse(startedAt),
    durationMs,
  }));
  const first = Math.min(...spans.map(({ start }) => start));
  const last = Math.max(...spans.map(({ start }) => start));
  const busyMs = spans.reduce(
    (sum, { start, durationMs }) => sum + Math.min(durationMs, last - start),
    0,
  );
  const value = (100 * busyMs) / (slotCount * (last - first));
  return { name: `slots busy, workers: ${workers}`, value, unit: "%", atLeast: 95 };
}

export const slots: Benchmark = {
  defaultSize: 8,
  sizeOf: `sessions for each slot, ${concurrency} slots on each worker`,
  async run(size) {
    return [await measure(1, size), await measure(2, size), await measure(4, size)];
  },
};
