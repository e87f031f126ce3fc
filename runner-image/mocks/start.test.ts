import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { fixedAnswer, refusalOf } from "./fixed-answer.ts";
import { startMocks } from "./start.ts";

const tool = (fields) => ({
  name: "find",
  description: "Finds a ticket",
  inputSchema: { type: "object", required: ["id"] },
  type: "fixed",
  body: "",
  expect: {},
  error: false,
  recordings: [],
  ...fields,
});

async function connect(tools, replies = []) {
  const asked = [];
  const model = createServer(async (request, response) => {
    asked.push(await json(request));
    const text = replies.shift();
    response.writeHead(text ? 200 : 402).end(JSON.stringify({ content: [{ text }] }));
  });
  await once(model.listen(0, "127.0.0.1"), "listening");
  const calls = [];
  const servers = [
    { name: "absent", plugin: "other", tools, files: {} },
    { name: "desk", plugin: "mine", tools, files: {} },
  ];
  const mocks = await startMocks(
    { servers, player: { model: "player", calls: 5 } },
    {
      plugins: ["mine"],
      modelUrl: `http://127.0.0.1:${model.address().port}`,
      onCall: (call) => calls.push(call),
      entry: "dist/runner/mocks.cjs",
    },
  );
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(async () => {
    await client.close();
    mocks.stop();
    model.close();
  });
  await client.connect(new StreamableHTTPClientTransport(new URL(mocks.urls.desk)));
  const find = (input) => client.callTool({ name: "find", arguments: input });
  return { client, find, calls, asked, urls: mocks.urls };
}

test("an MCP client gets the saved schema, an answer, and no hint of what was expected", async () => {
  const { client, find, calls, urls } = await connect([
    tool({ body: "Ticket {{input.id}}", expect: { id: "/^T-/" } }),
  ]);
  expect(Object.keys(urls)).toEqual(["desk"]);
  expect((await client.listTools()).tools[0].inputSchema.required).toEqual(["id"]);
  expect((await find({ id: "T-1" })).content[0].text).toBe("Ticket T-1");
  expect((await find({ id: "1" })).content[0].text).toBe("The call was stopped.");
  await expect.poll(() => calls.map(({ verdict }) => verdict)).toEqual(["ok", "abort"]);
  expect(calls[1].output).toBe('id is "1", where the mock expects /^T-/');
});

test("a played mock replays, remembers, errs, aborts, faults and runs out of calls", async () => {
  const recordings = [{ input: { id: 0 }, verdict: "ok", output: "recorded" }];
  const { find, calls, asked } = await connect(
    [tool({ type: "agent", body: "Desk {{input.id}}", abortWhen: "it deletes", recordings })],
    ["open", "ERROR: no such ticket", "ABORT: it deletes"],
  );
  for (let id = 0; id < 6; id++) await find({ id });
  await expect
    .poll(() => calls.map(({ verdict }) => verdict))
    .toEqual(["ok", "ok", "tool_error", "abort", "fault", "abort"]);
  expect(asked).toHaveLength(4);
  expect(asked[0].system).toContain("Desk 1");
  expect(asked[0].messages[0].content).toContain("recorded");
  expect(calls[5].output).toContain("budget of 5");
});

test.each([
  ["string", "x", 1],
  ["object", {}, []],
  ["array", [], null],
  [["low", 2], 2, "high"],
  ["/^a.b$/is", "A\nb", "ab"],
  [false, false, undefined],
])("expect %j", (expectation, good, bad) => {
  const guarded = tool({ expect: { "a.b": expectation } });
  expect(refusalOf(guarded, { a: { b: good } })).toBeUndefined();
  expect(refusalOf(guarded, { a: { b: bad } }).output).toContain("a.b is");
});

test("an expectation that backtracks for ever is the mock's fault, and not the agent's", () => {
  const guarded = tool({ expect: { id: "/^(a+)+$/" } });
  expect(refusalOf(guarded, { id: `${"a".repeat(80)}!` }).verdict).toBe("fault");
});

test("a body takes files by input, and never expands what the agent sent", () => {
  const files = { "fixtures/7.json": "seven" };
  const mock = tool({ body: "{{file:fixtures/{input.id}.json}} {{input.note}}" });
  const note = "{{file:fixtures/7.json}}";
  expect(fixedAnswer(mock, files, { id: 7, note }).output).toBe(`seven ${note}`);
  expect(fixedAnswer(mock, files, { id: "../x" }).verdict).toBe("tool_error");
});
