import { once } from "node:events";
import { createServer } from "node:http";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import { openGateway } from "../../orchestrator/gateway/gateway.ts";
import { connectRedis } from "../../orchestrator/queue/redis.ts";
import { FolderStore } from "../../orchestrator/store/folder-store.ts";
import { tempFolder } from "./folders.ts";
import { mockPrice, mockProvider } from "./mock-provider.ts";

export const plantedKey = "sk-made-up-planted-0123456789";

export const paths = { anthropic: "/v1/messages", openai: "/v1/responses" };

/** Its worst case is a little over a cent: 1,000 tokens out, and about 2,100 in. */
export function modelRequest(provider, fields = {}) {
  const turns = [{ role: "user", content: "Fix the bug." }];
  return provider === "anthropic"
    ? { model: "mock", max_tokens: 1000, messages: turns, ...fields }
    : { model: "mock", max_output_tokens: 1000, input: turns, ...fields };
}

/** Only what the gateway reads of a plan: `blocks` matched blocks of two arms. */
export function meteredPlan({ baseUrl, limits = {}, blocks = 1, ...fields }) {
  return {
    id: "sweep",
    createdAt: "2027-01-01T00:00:00.000Z",
    rehearse: false,
    budget: { usd: 100 },
    prices: { mock: mockPrice },
    providers: { anthropic: { baseUrl, ...limits }, openai: { baseUrl, ...limits } },
    models: [{ host: "pi", provider: "anthropic", model: "mock", maxOutputTokens: 1000 }],
    cells: Array.from({ length: 2 * blocks }, (_, at) => [0, at % 2, 0, 1 + Math.floor(at / 2)]),
    ...fields,
  };
}

export async function redisForTest(url) {
  const redis = await connectRedis(url);
  onTestFinished(() => redis.disconnect());
  return redis;
}

export function gatewayForTest(options) {
  const logs = [];
  const gateway = openGateway({
    env: { ANTHROPIC_API_KEY: plantedKey, OPENAI_API_KEY: plantedKey },
    log: pino({ level: "debug" }, { write: (line) => logs.push(line) }),
    backoffMs: 2,
    ...options,
  });
  onTestFinished(() => gateway.close());
  return Object.assign(gateway, { logs });
}

/** A mock provider, a store, a plan that points at the mock, and a gateway. */
export async function gatewayRig(decide, planFields = {}, options = {}) {
  const mock = await mockProvider(decide);
  onTestFinished(mock.close);
  const store = options.store ?? new FolderStore(tempFolder());
  const plan = meteredPlan({ baseUrl: mock.baseUrl, ...planFields });
  const gateway = gatewayForTest({ store, ...options });
  let opened = 0;

  /** A session. `call` sends one small request from this process. */
  function open({ via = gateway, provider = "anthropic", ...fields } = {}) {
    const { signal } = new AbortController();
    const id = `s${++opened}`;
    const meter = via.open({
      plan,
      id,
      purpose: "agent",
      provider,
      model: "mock",
      signal,
      ...fields,
    });
    const call = (more) => meter.send(paths[provider], modelRequest(provider, more));
    return Object.assign(meter, { call });
  }
  return { mock, store, plan, gateway, open };
}

/** Puts a meter on loopback, and returns a way to post to it as a host would. */
export async function overHttp(meter) {
  const server = createServer((request, response) => meter.handle(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return (path, body, init = {}) =>
    fetch(`http://127.0.0.1:${server.address().port}${path}`, {
      method: "POST",
      body: typeof body === "string" ? body : JSON.stringify(body),
      ...init,
    });
}

/** A promise that the test ends when it likes. */
export function latch() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { opened, open };
}
