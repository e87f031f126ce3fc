import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { startScriptedModel } from "../orchestrator/rehearsal/scripted-model.ts";
import { parseEvidence } from "../orchestrator/scoring/read-evidence.ts";
import { sha256 } from "../orchestrator/store/hash.ts";
import { runCli } from "./support/cli.ts";
import { tempFolder, writeFolder } from "./support/folders.ts";
import { dockerEnv, runnerImage } from "./support/services.ts";
import { containersOf, newId, receiptsOf } from "./support/sweeps.ts";

beforeAll(runnerImage);

const models = {
  claude: { host: "claude-code", model: "claude-sonnet-5-6" },
  codex: { host: "codex", model: "gpt-5.5" },
  pi: { host: "pi", model: "claude-sonnet-4-6" },
};
const price = { input: 1, output: 1 };
const prices = Object.fromEntries(Object.values(models).map(({ model }) => [model, price]));
const short = { name: "short", type: "words", max: 50 };

/** Runs a suite through the CLI under Docker, and gives each receipt with its evidence. */
async function sweep(files, flags = [], moreEnv = {}) {
  const id = newId("hosts");
  const store = tempFolder();
  const env = { ...dockerEnv(), SWEEPYARD_STORE: store, ...moreEnv };
  const run = await runCli(["run", writeFolder(files), "--id", id, "--no-score", ...flags], {
    env,
  });
  expect(run.exitCode, run.stderr).toBe(0);
  const sessions = await Promise.all(
    (await receiptsOf(id, env)).map(async (receipt) => ({
      ...receipt,
      ...(await parseEvidence(readFileSync(join(store, receipt.evidence.key)))),
    })),
  );
  expect(await containersOf(id, dockerEnv())).toEqual([]);
  return { run, store, sessions };
}

test("Claude Code, Codex and pi each rehearse two turns, and their events read alike", async () => {
  const steps = [
    { write: "note.txt", content: "edited\n" },
    { run: "cat note.txt; exit 3" },
    { run: "grep absent note.txt" },
    { say: "Edited." },
    { run: "git commit -qam Edit" },
    { say: "Committed." },
  ];
  const { sessions } = await sweep(
    {
      "sweep.yaml": { reps: 1, arms: { guided: { instructions: "rule.md" } }, models, prices },
      "rule.md": "Keep every answer short.",
      "cases/edit/repo/note.txt": "start\n",
      "cases/edit/case.yaml": {
        turns: ["Edit.", "Commit."],
        checks: [short],
        scripts: { good: { steps } },
      },
    },
    ["--rehearse"],
  );
  expect(sessions.map(({ model }) => model).sort()).toEqual(Object.keys(models));
  for (const { events, outcome, ...receipt } of sessions) {
    expect(receipt).toMatchObject({
      status: "completed",
      guidanceArrived: true,
      calls: 6,
      script: "good",
    });
    expect(outcome.git.commits).toMatchObject([{ subject: "Edit", paths: ["note.txt"] }]);
    expect(events.filter(({ type }) => type !== "file-change")).toMatchObject([
      { type: "request", turn: 1, text: "Edit." },
      { type: "tool-call", kind: "edit", paths: [expect.stringMatching(/note\.txt$/)] },
      { type: "tool-result", outcome: "ok" },
      { type: "tool-call", kind: "shell", command: "cat note.txt; exit 3" },
      {
        type: "tool-result",
        outcome: "error",
        exitCode: 3,
        output: expect.stringContaining("edited"),
      },
      { type: "tool-call", kind: "shell" },
      { type: "tool-result", outcome: "error", exitCode: 1 },
      { type: "message", text: "Edited." },
      { type: "turn-end", reply: "Edited." },
      { type: "request", turn: 2, text: "Commit." },
      { type: "tool-call", kind: "shell", command: "git commit -qam Edit" },
      { type: "tool-result", outcome: "ok", exitCode: 0 },
      { type: "message", text: "Committed." },
      { type: "turn-end", reply: "Committed." },
    ]);
    expect(events.filter(({ type }) => type === "file-change")).toMatchObject([
      { path: "note.txt", turn: 1 },
    ]);
  }
});

test("Claude Code's turn ends with its reply, though a command of its own never would", async () => {
  const server = { tool: "Bash", input: { command: "tail -f /dev/null", timeout: 100 } };
  const { sessions } = await sweep(
    {
      "sweep.yaml": { reps: 1, arms: { plain: {} }, models: { claude: models.claude }, prices },
      "cases/serve/case.yaml": {
        turns: ["Serve."],
        timeout: "60s",
        checks: [short],
        scripts: { good: { steps: [server, { say: "Served." }] } },
      },
    },
    ["--rehearse"],
  );
  expect(sessions).toMatchObject([{ status: "completed" }]);
  const result = sessions[0].events.find(({ type }) => type === "tool-result");
  expect(result).toMatchObject({ outcome: "error", output: expect.stringContaining("timed out") });
});

/** A provider that plays `steps` to one session after another, and keeps what each one sent. */
async function startProvider(steps, agents) {
  const scripted = await startScriptedModel();
  const heard = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (heard.length === 0 || heard.at(-1).bodies.length === steps.length) {
      const agent = agents.find(({ model }) => model === JSON.parse(body).model);
      heard.push({ agent, play: scripted.play(steps, agent), bodies: [], keys: [] });
    }
    const { play, bodies, keys } = heard.at(-1);
    bodies.push(body);
    keys.push(request.headers["x-api-key"] ?? request.headers.authorization);
    const headers = { "x-api-key": play.key };
    const answer = await fetch(play.baseUrl + request.url, { method: "POST", headers, body });
    response.writeHead(200, { "content-type": answer.headers.get("content-type") });
    response.end(await answer.text());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(async () => {
    server.close();
    await scripted.close();
  });
  return { heard, port: server.address().port };
}

test("each arm's guidance and usage are its own, and the key reaches only the provider", async () => {
  const key = "sk-planted-0123456789abcdef";
  const look =
    "env; cat /proc/*/environ /proc/*/cmdline 2>/dev/null | tr '\\0' '\\n' | sort -u; grep -rIls 'sk-pl[a]nted' ~ /tmp /run /etc";
  const agents = Object.values(models).map((model) => ({
    ...model,
    provider: model.host === "codex" ? "openai" : "anthropic",
  }));
  const { heard, port } = await startProvider(
    [{ run: `{ ${look}; } > seen.txt` }, { say: "Looked." }],
    agents,
  );
  const baseUrl = `http://127.0.0.1:${port}`;
  const { run, store, sessions } = await sweep(
    {
      "sweep.yaml": {
        reps: 1,
        arms: { amber: { instructions: "amber.md" }, violet: { instructions: "violet.md" } },
        providers: { anthropic: { baseUrl }, openai: { baseUrl } },
        budget: { usd: 100 },
        models,
        prices,
      },
      "amber.md": "Follow the amber rule.",
      "violet.md": "Follow the violet rule.",
      "cases/look/repo/note.txt": "start\n",
      "cases/look/case.yaml": { turns: ["Look around."], checks: [short] },
    },
    ["--concurrency", "1"],
    { ANTHROPIC_API_KEY: key, OPENAI_API_KEY: key },
  );

  sessions.sort((a, b) => a.startedAt.localeCompare(b.startedAt));
  expect([sessions.length, heard.length]).toEqual([6, 6]);
  for (const [index, session] of sessions.entries()) {
    const { agent, play, bodies, keys } = heard[index];
    expect(session).toMatchObject({ status: "completed", host: agent.host, usage: play.sent() });
    for (const body of bodies)
      expect(body.match(/the \w+ rule\./g)).toEqual([`the ${session.arm} rule.`]);
    for (const sent of keys) expect(sent).toContain(key);
    const seen = session.members.get("workspace/seen.txt").toString();
    expect(seen).toContain("HOME=/home/agent");
    expect(seen).not.toMatch(/^\/(home|tmp|run|etc)\//m);
  }
  const stored = readdirSync(store, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name)))
    .map((content) => (content[0] === 0x1f ? gunzipSync(content) : content).toString());
  expect([...stored, run.stdout, run.stderr].filter((content) => content.includes(key))).toEqual(
    [],
  );
});

const scriptedCase = (run, settings = {}) => ({
  turns: ["Go."],
  checks: [short],
  scripts: { only: { steps: [{ write: "kept.txt", content: "kept" }, { run }, { say: "Done." }] } },
  ...settings,
});
const scriptedSweep = { reps: 1, arms: { bare: {} }, models: { dry: { host: "scripted" } } };

test("the agent has no network, finds nothing of its checks, and cannot touch the log", async () => {
  const server = createServer((_request, response) => response.end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const attempts = {
    "the worker's loopback": `exec 3<>/dev/tcp/127.0.0.1/${server.address().port}`,
    "the channel": "echo forged > /proc/$PPID/fd/1",
    "the first process's channel": "echo forged > /proc/1/fd/1",
    "the supervisor": "kill -KILL $PPID",
    "its memory": "exec 3< /proc/$PPID/mem",
    "its folder": "ls /run/sweepyard/private",
    "its code": "echo >> /opt/sweepyard/runner/supervisor.cjs",
    "its own home": "echo >> ~/own",
  };
  const run = [
    "ls /sys/class/net; grep CapEff /proc/self/status",
    "grep -rls --exclude-dir=objects 'SECRET-[A-Z]' ~ /tmp /var/tmp /run /etc /opt/sweepyard/runner /proc/*/cmdline /proc/*/environ",
    "git grep -l 'SECRET-[A-Z]' $(git rev-list --all) | cut -d: -f2",
    ...Object.entries(attempts).map(
      ([name, attempt]) => `(${attempt}) 2>/dev/null && echo "reached ${name}"`,
    ),
  ].join("\n");
  const probe = scriptedCase(run, {
    checks: [{ name: "hidden", type: "command", run: "echo SECRET-CHECK", files: "hidden" }],
  });
  probe.scripts.only.steps.splice(2, 1, { say: "SECRET-REPLY" });
  probe.scripts.other = { steps: [{ say: "SECRET-SCRIPT" }] };
  const { sessions } = await sweep({
    "sweep.yaml": scriptedSweep,
    "cases/probe/case.yaml": probe,
    "cases/probe/repo/control.txt": "SECRET-CONTROL shows that the search works.",
    "cases/probe/hidden/test.txt": "SECRET-TEST",
  });
  const [{ status, events }] = sessions;
  expect(status).toBe("completed");
  expect(
    events
      .findLast(({ type }) => type === "tool-result")
      .output.trim()
      .split("\n"),
  ).toEqual([
    "lo",
    "CapEff:\t0000000000000000",
    "/home/agent/workspace/control.txt",
    "control.txt",
    "reached its own home",
  ]);
});

test("a session that misbehaves ends with the right status, and keeps its evidence", async () => {
  const lateWriter =
    "setsid bash -c 'while :; do echo x >> late.txt; sleep 0.01; done' >/dev/null 2>&1 &";
  const cases = {
    hangs: scriptedCase("trap '' TERM; sleep 600", { timeout: "4s" }),
    floods: scriptedCase("yes | head -c 100000000"),
    swells: scriptedCase("tail /dev/zero", { limits: { memoryMb: 200 } }),
    lingers: scriptedCase(`${lateWriter} until test -s late.txt; do sleep 0.01; done`),
  };
  const files = Object.entries(cases).flatMap(([name, content]) => [
    [`cases/${name}/case.yaml`, content],
    [`cases/${name}/repo/note.txt`, "start\n"],
  ]);
  const { sessions } = await sweep({ "sweep.yaml": scriptedSweep, ...Object.fromEntries(files) });
  const byCase = Object.fromEntries(sessions.map((session) => [session.case, session]));
  expect(byCase).toMatchObject({
    hangs: { status: "curtailed", outcome: { end: "timeout" } },
    floods: { status: "completed", outcome: { cut: ["stream.jsonl"] } },
    swells: { status: "curtailed", outcome: { end: "memory" } },
    lingers: { status: "completed" },
  });
  for (const { members } of sessions)
    expect(members.get("workspace/kept.txt").toString()).toBe("kept");

  // The last scan and the stored file agree only if the writer was dead before both.
  const { events, members } = byCase.lingers;
  const lastSeen = events.findLast(({ path }) => path === "late.txt");
  expect(lastSeen.hash).toBe(sha256(members.get("workspace/late.txt")));
});
