import { fork } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { type MockAnswer, mockPrice, mockProvider } from "../../tests/support/mock-provider.ts";
import { redisEnv, s3Env } from "../../tests/support/services.ts";
import { type Benchmark, elapsedMs, median } from "./benchmark.ts";

const answerMs = 100;
const rounds = 60;

/** As large as Claude Code's first request. */
const body = JSON.stringify({
  model: "mock",
  stream: true,
  max_tokens: 128_000,
  messages: Array(100).fill({
    role: "user",
    content: [{ type: "text", text: "word ".repeat(95) }],
  }),
});

async function post(agent: Agent, baseUrl: string, session: string, query = ""): Promise<void> {
  const options = { method: "POST", agent, headers: { "x-session": session } };
  const [answer] = await once(
    request(`${baseUrl}/v1/messages${query}`, options).end(body),
    "response",
  );
  const events = await text(answer);
  if (!events.includes("message_stop")) throw new Error(`The call failed: ${events}`);
}

async function startGateway(baseUrl: string): Promise<{ url: string; stop(): void }> {
  const plan = {
    id: "bench",
    createdAt: new Date().toISOString(),
    budget: { usd: 10_000 },
    prices: { mock: mockPrice },
    providers: { anthropic: { baseUrl } },
  };
  const child = fork(new URL("gateway-server.ts", import.meta.url), [JSON.stringify(plan)], {
    env: { ...redisEnv(), ...s3Env(), ANTHROPIC_API_KEY: "made-up-key" },
  });
  const [{ port }] = await once(child, "message");
  return { url: `http://127.0.0.1:${port}`, stop: () => child.disconnect() };
}

export const gateway: Benchmark = {
  defaultSize: 100,
  sizeOf: "streams open through Redis and S3, each with 20 events a second",
  async run(size) {
    const measured = new AbortController();
    const long: MockAnswer = { hold: once(measured.signal, "abort"), repeatMs: 50 };
    const mock = await mockProvider(({ path }) =>
      path.endsWith("?long") ? long : { hold: answerMs },
    );
    const { url, stop } = await startGateway(mock.baseUrl);
    const agent = new Agent({ keepAlive: true });
    const sessions = Array.from({ length: size }, (_, at) => `open-${at}`);
    try {
      const streams = Promise.all(sessions.map((session) => post(agent, url, session, "?long")));
      while (mock.load.now < size) await Promise.race([sleep(50), streams]);

      const direct: number[] = [];
      const metered: number[] = [];
      const first: number[] = [];
      for (let round = 0; round < rounds; round++) {
        direct.push(await elapsedMs(() => post(agent, mock.baseUrl, "none")));
        metered.push(await elapsedMs(() => post(agent, url, "timed")));
        first.push(await elapsedMs(() => post(agent, url, `new-${round}`)));
      }
      measured.abort();
      await streams;

      const added = (times: number[]): number => 100 * (median(times) / median(direct) - 1);
      return [
        { name: "straight to the provider", value: median(direct), unit: "ms" },
        { name: "through the gateway", value: median(metered), unit: "ms" },
        { name: "added", value: added(metered), unit: "%", atMost: 5 },
        { name: "added to a session's first call", value: added(first), unit: "%" },
      ];
    } finally {
      measured.abort();
      stop();
      agent.destroy();
      mock.close();
    }
  },
};
