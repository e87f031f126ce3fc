import { once } from "node:events";
import { connect, createServer } from "node:http2";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  gatewayRig,
  latch,
  modelRequest,
  overHttp,
  paths,
  plantedKey,
} from "../../tests/support/gateway.ts";
import { readSpend } from "../budget/spend.ts";
import { requestRecordSchema } from "./metering.ts";

const usage = { input: 100, cacheRead: 1000, cacheWrite: 200, output: 50 };

describe.each([
  ["anthropic", 402],
  ["openai", 400],
])("%s", (provider, refusal) => {
  const path = paths[provider];
  const streamed = modelRequest(provider, { stream: true });

  test.each([true, false])("meters a call in disjoint buckets (stream: %s)", async (stream) => {
    const { open, mock, store, plan, gateway } = await gatewayRig(() => ({ usage }));
    const meter = open({ provider });
    const sent = `${JSON.stringify(modelRequest(provider, { stream }), null, 3)}\n`;
    const headers = {
      "x-api-key": "stand-in",
      authorization: "Bearer stand-in",
      "openai-project": "theirs",
      "anthropic-beta": "new",
    };
    const answer = await (await overHttp(meter))(`${path}?beta=true`, sent, { headers });
    expect(await answer.text()).toContain("Done.");

    const [received] = mock.requests;
    expect(received).toMatchObject({
      raw: sent,
      path: `${path}?beta=true`,
      headers: { "anthropic-beta": "new" },
    });
    expect(JSON.stringify(received.headers)).not.toMatch(/stand-in|theirs/);
    expect(received.headers).toMatchObject(
      provider === "anthropic"
        ? { "x-api-key": plantedKey }
        : { authorization: `Bearer ${plantedKey}` },
    );
    const metering = await meter.close();
    expect(metering).toMatchObject({
      calls: 1,
      usage,
      answeredBy: ["mock"],
      wrongModel: false,
      stop: undefined,
    });
    expect(metering.costUsd).toBeCloseTo(mock.bill.usd, 12);
    expect(requestRecordSchema.parse(metering.requests[0])).toMatchObject({
      status: 200,
      tries: 1,
      usage,
    });
    const spend = { usd: 0.0014, calls: 1, tokens: 1350, reservedUsd: 0, unknownCalls: 0 };
    expect(await gateway.spend(plan)).toEqual(spend);
    expect(await readSpend(store, plan)).toEqual(spend);
  });

  test("passes content on before the answer ends", async () => {
    const end = latch();
    const { open } = await gatewayRig(() => ({ hold: end.opened, text: "Early" }));
    const answer = await (await overHttp(open({ provider })))(path, streamed);
    let seen = "";
    for await (const chunk of answer.body.pipeThrough(new TextDecoderStream())) {
      seen += chunk;
      if (seen.includes("Early")) end.open();
    }
    expect(seen).toMatch(/message_stop|response.completed/);
  });

  test("retries an overload inside a 200 stream, unseen by the host", async () => {
    const error =
      provider === "anthropic" ? { type: "overloaded_error" } : { code: "server_is_overloaded" };
    const { open } = await gatewayRig(
      ({ number }) => (number < 12 ? { errorAt: "opening", error } : {}),
      {},
      { backoffMs: 0.01 },
    );
    const meter = open({ provider });
    const seen = await (await (await overHttp(meter))(path, streamed)).text();
    expect(seen).not.toContain("overloaded");
    expect(seen.match(/^event: (message_start|response.created)$/gm)).toHaveLength(1);
    expect(await meter.close()).toMatchObject({ stop: undefined, requests: [{ tries: 13 }] });
  });

  test("counts a dropped stream at its worst case, and its cost as unknown", async () => {
    const { open, mock, gateway, plan } = await gatewayRig(() => ({
      dropAt: "content",
      usage: { output: 1000 },
    }));
    const meter = open({ provider });
    const reading = (await overHttp(meter))(path, streamed).then((answer) => answer.text());
    await expect(reading).rejects.toThrow();
    expect(await meter.close()).toMatchObject({
      calls: 1,
      costUsd: null,
      stop: { kind: "provider" },
    });
    const spend = await gateway.spend(plan);
    expect(spend).toMatchObject({ unknownCalls: 1, reservedUsd: 0 });
    expect(spend.usd).toBeGreaterThanOrEqual(mock.bill.usd);
  });

  test("a failure that the host recovers from is not the session's end", async () => {
    const error = { type: "api_error", message: `Failed for ${plantedKey}` };
    const { open } = await gatewayRig(({ number }) =>
      number ? {} : { errorAt: "content", error },
    );
    const meter = open({ provider });
    expect(await (await (await overHttp(meter))(path, streamed)).text()).toContain(
      "Failed for [key]",
    );
    await meter.call();
    const metering = await meter.close();
    expect(metering.stop).toBeUndefined();
    expect(JSON.stringify(metering)).not.toContain(plantedKey);
  });

  test("a rejected key stops at once, and no part of it is repeated", async () => {
    const error = { message: `Incorrect API key provided: sk-made***6789, ${plantedKey}` };
    const { open, mock, gateway } = await gatewayRig(() => ({ status: 401, error }));
    const meter = open({ provider });
    const answers = [await meter.call(), await meter.call()];
    expect(answers.map(({ status }) => status)).toEqual([refusal, refusal]);
    expect(mock.requests).toHaveLength(1);
    expect(meter.stopped.aborted).toBe(true);
    const metering = await meter.close();
    expect(metering.stop).toEqual({
      kind: "key",
      message: expect.stringMatching(/rejected \w+_API_KEY \(401\)/),
    });
    expect(JSON.stringify([answers, metering, gateway.logs])).not.toMatch(/sk-made|6789/);
  });

  test("forwards only model calls for the session's model", async () => {
    const { open, mock } = await gatewayRig();
    const post = await overHttp(open({ provider }));
    const request = (fields) => modelRequest(provider, fields);
    const answers = await Promise.all([
      post("/v1/files", request()),
      post(`${path}/batches`, request()),
      post(path, request(), { method: "PUT" }),
      post(path, "{not json"),
      post(path, "null"),
      post(path, request({ model: "dearer" })),
      post(
        path,
        request({ tools: [{ type: "web_search_20250305", max_uses: 1 }], max_tool_calls: 1 }),
      ),
      post(path, request({ tools: [{ type: "code_interpreter" }] })),
    ]);
    expect(answers.map(({ status }) => status)).toEqual(answers.map(() => refusal));
    expect(mock.requests).toEqual([]);
  });

  test("with webTools, a web tool passes under a cap only if it has a limit", async () => {
    const { open } = await gatewayRig(undefined, { limits: { webTools: true } });
    const meter = open({ provider });
    const type = "web_search_20250305";
    expect((await meter.call({ tools: [{ type }] })).status).toBe(refusal);
    expect((await meter.call({ tools: [{ type, max_uses: 2 }], max_tool_calls: 2 })).status).toBe(
      200,
    );
  });
});

test("serves a sandbox over HTTP/2, and cuts a broken stream there too", async () => {
  const { open } = await gatewayRig(({ number }) => (number ? { dropAt: "content" } : {}));
  const meter = open();
  const server = createServer((request, response) => meter.handle(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const client = connect(`http://127.0.0.1:${server.address().port}`);
  onTestFinished(() => {
    client.destroy();
    server.close();
  });
  const post = () =>
    text(
      client
        .request({ ":method": "POST", ":path": paths.anthropic })
        .end(JSON.stringify(modelRequest("anthropic", { stream: true }))),
    );
  expect(await post()).toContain("message_stop");
  await expect(post()).rejects.toThrow();
});

test("a host that leaves in mid-answer is charged, and the provider is not blamed", async () => {
  const { open, gateway, plan } = await gatewayRig(() => ({ hold: latch().opened }));
  const meter = open();
  const answer = await (await overHttp(meter))(
    paths.anthropic,
    modelRequest("anthropic", { stream: true }),
  );
  await answer.body.cancel();
  await expect.poll(() => gateway.spend(plan)).toMatchObject({ unknownCalls: 1, reservedUsd: 0 });
  expect(await meter.close()).toMatchObject({ costUsd: null, stop: undefined });
});

test("refuses an oversized request", async () => {
  const { open, mock } = await gatewayRig();
  expect((await (await overHttp(open()))(paths.anthropic, "x".repeat(65 * 2 ** 20))).status).toBe(
    413,
  );
  expect(mock.requests).toEqual([]);
});

test("honours retry-after, and counts the wait as not the agent's", async () => {
  const limited = { status: 429, headers: { "retry-after": "0.3" } };
  const { open, mock } = await gatewayRig(({ number }) => (number ? {} : limited));
  const meter = open();
  expect((await meter.call()).status).toBe(200);
  expect(mock.requests[1].at - mock.requests[0].at).toBeGreaterThanOrEqual(295);
  expect(meter.waitedMs()).toBeGreaterThanOrEqual(295);
  expect(await meter.close()).toMatchObject({ calls: 1 });
});

test.each([
  ["a server error", { status: 500 }, 8, 0],
  ["a lost request", { dropAt: "request" }, 3, null],
  ["a missing model", { status: 404 }, 1, 0],
  ["a redirect", { status: 307, headers: { location: "/v1/messages" } }, 1, 0],
])("gives up on %s as the provider's fault", async (_, answer, tries, costUsd) => {
  const { open, mock } = await gatewayRig(() => answer);
  const meter = open();
  expect((await meter.call()).status).toBeGreaterThanOrEqual(400);
  expect(mock.requests).toHaveLength(tries);
  expect(await meter.close()).toMatchObject({ costUsd, stop: { kind: "provider" } });
});

test("a provider that cannot be reached costs nothing", async () => {
  const { open, mock } = await gatewayRig();
  mock.close();
  const meter = open();
  await meter.call();
  expect(await meter.close()).toMatchObject({ calls: 0, costUsd: 0, stop: { kind: "provider" } });
});

test("a prompt that is too long goes back in the provider's words, without the key", async () => {
  const error = { message: `prompt is too long: 300000 tokens (${plantedKey})` };
  const { open } = await gatewayRig(() => ({ status: 400, error }));
  const meter = open();
  expect(await meter.call()).toMatchObject({
    status: 400,
    body: { error: { message: "prompt is too long: 300000 tokens ([key])" } },
  });
  expect(meter.stopped.aborted).toBe(false);
  expect((await meter.close()).stop.kind).toBe("context");
});

test.each([
  ["mock-20270101", false],
  ["mock-2027-01-01", false],
  ["mock-mini", true],
])("an answer from %s is from the wrong model: %s", async (model, wrongModel) => {
  const { open } = await gatewayRig(() => ({ model }));
  const meter = open();
  await meter.call();
  const metering = await meter.close();
  expect(metering).toMatchObject({ wrongModel, answeredBy: [model] });
  expect(metering.costUsd === null).toBe(wrongModel);
});

test("an unpriced model's cost is unknown, not zero", async () => {
  const { open, store, plan } = await gatewayRig(undefined, { prices: {}, budget: { calls: 5 } });
  const meter = open();
  await meter.call();
  expect(await meter.close()).toMatchObject({ calls: 1, costUsd: null });
  expect(await readSpend(store, plan)).toMatchObject({ calls: 1, unknownCalls: 1 });
});

test("a mock server's calls are paid for, and say nothing of the agent", async () => {
  const { open } = await gatewayRig(undefined, { prices: {}, budget: { uncapped: true } });
  const guidance = { instructions: "Fix the bug.", skills: [], plugins: [] };
  const meter = open({ mockModel: "player", guidance });
  const post = await overHttp(meter);
  const request = modelRequest("anthropic", { model: "player" });
  expect((await post(paths.anthropic, request)).status).toBe(402);
  await (
    await post(paths.anthropic, request, { headers: { "x-sweepyard-purpose": "mock" } })
  ).text();
  expect(await meter.close()).toMatchObject({ calls: 1, answeredBy: [], guidanceArrived: null });
});

test.each([
  ["Fix the bug.", true],
  ["Write tests first.", false],
  [undefined, null],
])("the guidance %s arrived: %s", async (instructions, arrived) => {
  const { open } = await gatewayRig();
  const meter = open({ guidance: { instructions, skills: [], plugins: [] } });
  await meter.call();
  await meter.call({ messages: [] });
  expect((await meter.close()).guidanceArrived).toBe(arrived);
});

test("a rehearsal spends nothing, touches no pool and pauses no provider", async () => {
  const budget = { usd: 0, pool: { name: "night", usd: 0, timeZone: "UTC" } };
  let pausedMeanwhile;
  const { open, mock, store, gateway, plan } = await gatewayRig(
    ({ number }) => (number ? { usage } : { status: 402, headers: { "retry-after": "0.2" } }),
    { budget, rehearse: true },
  );
  expect(await gateway.admit(plan, 0, "s1")).toBe("admitted");
  const meter = open({
    upstream: { baseUrl: mock.baseUrl, key: "scripted" },
    onParked: () => {
      pausedMeanwhile ??= gateway.pausedUntil("anthropic");
    },
  });
  await meter.call();
  await expect(pausedMeanwhile).resolves.toBeUndefined();
  expect(await meter.close()).toMatchObject({ calls: 1, usage, costUsd: 0 });
  expect(mock.requests[0].headers["x-api-key"]).toBe("scripted");
  expect(await store.list("")).toEqual([]);
});
