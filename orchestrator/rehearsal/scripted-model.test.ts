import { request as forward } from "node:http";
import { buffer } from "node:stream/consumers";
import { beforeAll, describe, expect, test } from "vitest";
import { tree, trySession } from "../../tests/support/sandbox.ts";
import { runnerImage } from "../../tests/support/services.ts";
import { openSandbox } from "../sandbox/open-sandbox.ts";
import { startScriptedModel } from "./scripted-model.ts";

let sandbox;
let scripted;
beforeAll(async () => {
  sandbox = await openSandbox({ kind: "docker", image: await runnerImage() });
  scripted = await startScriptedModel();
  return () => scripted.close();
});

/** Plays a script through a real CLI, and keeps the requests that it sent. */
async function rehearse(agent, steps, trial = {}, answers = []) {
  const play = scripted.play(steps, agent);
  const requests = [];
  async function handle(request, response) {
    const body = await buffer(request);
    requests.push(body.toString());
    const answerItself = answers[requests.length - 1];
    if (answerItself) return answerItself(response);
    const options = { method: request.method, headers: { "x-api-key": play.key } };
    forward(play.baseUrl + request.url, options, (answer) => {
      response.writeHead(answer.statusCode, { "content-type": answer.headers["content-type"] });
      answer.pipe(response);
    }).end(body);
  }
  const session = await trySession(sandbox, {
    ...trial,
    agent,
    model: { handle, waitedMs: () => 0 },
  });
  return { ...session, requests };
}

const skillFile = (name) =>
  `---\nname: ${name}\ndescription: About ${name}.\n---\nBody of ${name}.\n`;
const skill = (name, scope) => ({
  name,
  scope,
  description: `About ${name}.`,
  tree: tree({ "SKILL.md": skillFile(name) }),
});

const agents = [
  { host: "claude-code", model: "claude-sonnet-5-6", provider: "anthropic" },
  { host: "codex", model: "gpt-5.5", provider: "openai" },
  { host: "codex", model: "gpt-6.2-sol", provider: "openai" },
  { host: "pi", model: "claude-sonnet-4-6", provider: "anthropic" },
  { host: "pi", model: "gpt-5.5", provider: "openai" },
];
const [claude] = agents;

describe.each(agents)("$host with $model", (agent) => {
  test("takes every kind of guidance, and two turns give the common events", async () => {
    const plugin = {
      name: "kit",
      skills: [{ name: "packed", description: "About packed." }],
      tree: tree({
        ".claude-plugin/plugin.json": '{"name":"kit"}',
        "skills/packed/SKILL.md": skillFile("packed"),
      }),
    };
    const command = `grep -c "it's \\$x" a.txt | tail -1; exit 3`;
    const { outcome, events, requests, members, text } = await rehearse(
      { ...agent, effort: "high" },
      [
        ...["mine", "absent", "ours", "packed"].map((name) => ({ skill: name })),
        { write: "a.txt", content: "new\n" },
        { run: command },
        { say: "First reply." },
        { write: "deep/new.txt", content: "no newline" },
        { run: "git status --short" },
        { say: "Second reply." },
      ],
      {
        stage: {
          turns: ["--first request", "Second request."],
          watch: ["grep"],
          system: "Stage text.",
        },
        guidance: {
          instructions: "Standing rule.",
          system: "System text.",
          skills: [skill("mine", "home"), skill("ours", "workspace")],
          plugins: [plugin],
        },
      },
    );
    expect(outcome).toMatchObject({ end: "finished", guidanceChanged: [], cut: [] });
    const ofType = (type) => events.filter((event) => event.type === type);
    expect(ofType("skill-load").map(({ name }) => name)).toEqual(["mine", "ours", "packed"]);
    expect(ofType("turn-end").map(({ reply }) => reply)).toEqual(["First reply.", "Second reply."]);
    expect(ofType("file-change").map(({ path, turn }) => [path, turn])).toEqual([
      ["a.txt", 1],
      ["deep/new.txt", 2],
    ]);
    expect(ofType("program-run")).toMatchObject([
      { argv: ["grep", "-c", "it's $x", "a.txt"], exitCode: 1 },
    ]);
    expect(ofType("tool-call")[3].kind).toBe("edit");
    expect(ofType("tool-call")[4]).toMatchObject({ kind: "shell", command });
    expect(ofType("tool-result")[4]).toMatchObject({ outcome: "error", exitCode: 3 });
    expect(ofType("tool-result").at(-1)).toMatchObject({ outcome: "ok", exitCode: 0 });
    expect(ofType("tool-result").at(-1).output.trim()).toBe("M a.txt\n?? deep/");

    const offered = [
      "Standing rule.",
      "Stage text.\\n\\nSystem text.",
      "About mine.",
      "About ours.",
      "About packed.",
    ];
    for (const phrase of [...offered, "--first request", '"effort":"high"'])
      expect(requests[0]).toContain(phrase);
    expect(requests[0]).not.toContain("Body of");
    for (const phrase of ["Body of mine.", "Body of packed.", "First reply."])
      expect(requests.at(-1)).toContain(phrase);
    expect([...members.keys()]).toContainEqual(expect.stringMatching(/^transcript\/.*\.jsonl$/));
    expect(text("stream.jsonl")).toContain("Second reply.");
  });
});

test.each([agents[0], agents[1], agents[3]])(
  "$host recovers from a cut stream, and stops at a refusal",
  async (agent) => {
    const status = agent.provider === "openai" ? 400 : 402;
    const answers = [
      (response) =>
        response
          .writeHead(200, { "content-type": "text/event-stream" })
          .write(": open\n\n", () => response.destroy()),
      undefined,
      (response) =>
        response
          .writeHead(status)
          .end('{"type":"error","error":{"type":"billing_error","message":"Spent."}}'),
    ];
    const { outcome, requests, outputs } = await rehearse(
      agent,
      [{ run: "echo ran" }],
      {},
      answers,
    );
    expect(outcome).toMatchObject({
      end: "host-failed",
      detail: expect.stringContaining("Spent."),
    });
    expect([outputs.join().trim(), requests.length]).toEqual(["ran", 3]);
  },
);

test("a write lands even where Claude Code wants the file read first", async () => {
  const steps = [{ write: "a.txt", content: "new" }, { say: "Written." }];
  const { text, events } = await rehearse({ ...claude, model: "claude-haiku-4-5" }, steps);
  expect([text("workspace/a.txt"), events.at(-1).reply]).toEqual(["new", "Written."]);
});

test("the turn limit counts a real host's requests", async () => {
  const { outcome, requests } = await rehearse(claude, Array(5).fill({ run: "true" }), {
    limits: { maxTurns: 2 },
  });
  expect([outcome.end, requests.length]).toEqual(["turn-limit", 2]);
});

test("Claude Code keeps to a stage's grants, resumes its history and reaches its mocks", async () => {
  const earlier = await rehearse(claude, [{ say: "An earlier reply." }]);
  const [, history] = [...earlier.members].find(([name]) => /^transcript\/.*\.jsonl$/.test(name));
  const tool = {
    name: "find",
    description: "",
    inputSchema: { type: "object" },
    type: "fixed",
    body: "Found it.",
    expect: {},
    error: false,
    recordings: [],
  };
  const block = { matcher: "Read", hooks: [{ type: "command", command: "echo No. >&2; exit 2" }] };
  const settings = JSON.stringify({ hooks: { PreToolUse: [block] } });
  const guidance = { home: tree({ ".claude/settings.json": settings }) };
  const stage = {
    turns: ["One.", "Two."],
    grants: ["Bash(git commit *)", "Read", "mcp__docs__find"],
    history: tree({ "history.jsonl": history }),
    mocks: { servers: [{ name: "docs", tools: [tool], files: {} }] },
  };
  const steps = [
    { run: "rm a.txt" },
    { write: "a.txt", content: "" },
    { tool: "Read", input: { file_path: "a.txt" } },
    { tool: "mcp__docs__find", input: {} },
    { say: "Next reply." },
  ];
  const { outcome, events, requests } = await rehearse(claude, steps, { stage, guidance });
  expect(outcome).toMatchObject({ end: "finished", changes: [] });
  expect(events.filter(({ type }) => type === "tool-result")).toMatchObject([
    ...Array(3).fill({ outcome: "refused" }),
    { outcome: "ok", output: "Found it." },
  ]);
  expect(events).toContainEqual(expect.objectContaining({ type: "mock-call", tool: "find" }));
  expect(requests.at(-1)).toMatch(/An earlier reply\..*Next reply\./);
});

test("a request that does not stream gets the same step and usage", async () => {
  const play = scripted.play([{ say: "Whole." }], claude);
  const ask = (key) =>
    fetch(`${play.baseUrl}/v1/messages`, {
      method: "POST",
      headers: { authorization: `Bearer ${key}` },
      body: JSON.stringify({ model: "m", tools: [{}] }),
    });
  expect((await ask("another")).status).toBe(401);
  expect(await (await ask(play.key)).json()).toMatchObject({
    content: [{ text: "Whole." }],
    usage: { input_tokens: play.sent().input, output_tokens: play.sent().output },
  });
});
