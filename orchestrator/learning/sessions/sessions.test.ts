import { execFileSync } from "node:child_process";
import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { tempFolder, writeFolder } from "../../../tests/support/folders.ts";
import { refusalOf, suiteAt, suiteWith } from "../../../tests/support/suites.ts";
import { jsonLines } from "../../store/records.ts";
import { addNote, importSession, previewSession, withImports } from "./imports.ts";
import { promote } from "./promote.ts";
import { renderSummary, renderTimeline } from "./render.ts";

function selectionOf(...files) {
  const [session = "", ...children] = files.map((file) => {
    const text = typeof file === "string" ? file : jsonLines(file);
    return join(writeFolder({ "s.jsonl": text }), "s.jsonl");
  });
  return { session, children, attachments: [] };
}
const read = (...files) => previewSession(selectionOf(...files));
const requestsOf = ({ timeline }) =>
  timeline.filter(({ type }) => type === "request").map(({ text, turn }) => [text, turn]);

const claude = {
  user: (uuid, parentUuid, content, more = {}) => ({
    ...{ type: "user", uuid, parentUuid, message: { content }, ...more },
  }),
  answer: (uuid, parentUuid, id, output, content: object[] = []) => ({
    ...{ type: "assistant", uuid, parentUuid },
    message: { id, model: "m", content, usage: { input_tokens: 10, output_tokens: output } },
  }),
};
const call = (id) => [{ type: "tool_use", id, name: "Read", input: {} }];
const result = (id) => [{ type: "tool_result", tool_use_id: id, content: "ok" }];
const claudeSession = [
  claude.user("u1", null, "First."),
  claude.answer("a1", "u1", "m1", 1, call("t1")),
  claude.answer("a2", "a1", "m1", 7, call("t2")),
  claude.user("r1", "a1", result("t1")),
  claude.user("r2", "a2", result("t2"), { toolUseResult: { usage: { output_tokens: 900 } } }),
  claude.user("u2", "r2", "A wrong turn."),
  claude.answer("a3", "u2", "m2", 20),
  claude.user("u3", "r2", "Second."),
  {
    type: "system",
    subtype: "compact_boundary",
    uuid: "c",
    parentUuid: null,
    logicalParentUuid: "u3",
  },
  claude.user("s", "c", "So far.", { isCompactSummary: true }),
  claude.user("u3", "s", "Second."),
  { type: "novelty" },
  claude.user("u4", "s", "Third."),
  claude.answer("a4", "u4", "m3", 300),
];

const piEntry = (id, parentId, more) => ({ type: "message", id, parentId, timestamp: id, ...more });
const piUser = (id, parent, content) => piEntry(id, parent, { message: { role: "user", content } });
const piAnswer = (id, parent, output) =>
  piEntry(id, parent, { message: { role: "assistant", model: "m", usage: { input: 10, output } } });
const piSession = [
  { type: "session", version: 3 },
  piUser("u1", null, "First."),
  piAnswer("a1", "u1", 7),
  piEntry("r", "a1", { message: { role: "toolResult", usage: { output: 900 } } }),
  piUser("u2", "r", "A wrong turn."),
  piAnswer("a2", "u2", 20),
  piUser("u3", "r", "Second."),
  piEntry("c", "u3", {
    ...{ type: "compaction", usage: { input: 10, output: 300 } },
    retainedTail: [piAnswer("a1", "u1", 7).message],
  }),
  piEntry("n", "c", { type: "novelty" }),
  piUser("u4", "n", "Third."),
];

const codexEvent = (payload) => ({ type: "event_msg", payload });
const codexUser = (message) => codexEvent({ type: "user_message", message });
const codexCount = (total, output) =>
  codexEvent({
    type: "token_count",
    info: {
      total_token_usage: { output_tokens: total },
      last_token_usage: { input_tokens: 15, cached_input_tokens: 5, output_tokens: output },
    },
  });
const codexSession = [
  { type: "session_meta", payload: {} },
  { type: "turn_context", payload: { model: "m", effort: "low" } },
  codexUser("First."),
  codexEvent({ type: "token_count", info: null }),
  codexCount(7, 7),
  codexCount(7, 7),
  codexUser("A wrong turn."),
  codexCount(27, 20),
  codexEvent({ type: "thread_rolled_back", num_turns: 1 }),
  codexUser("Second."),
  { type: "compacted", payload: { message: "So far.", replacement_history: [codexUser("Old.")] } },
  { type: "novelty" },
  { type: "turn_context", payload: { model: "m", effort: "high" } },
  codexUser("Third."),
  codexCount(327, 300),
];

const sessions = Object.entries({ claude: claudeSession, pi: piSession, codex: codexSession });

test.each(sessions)(
  "%s: a branch, a compaction, a new type and a half line",
  async (_, records) => {
    const session = await read(`${jsonLines(records)}{"type":"user","mess`);
    expect(requestsOf(session)).toEqual([
      ["First.", 1],
      ["A wrong turn.", undefined],
      ["Second.", 2],
      ["Third.", 3],
    ]);
    expect(session).toMatchObject({
      compactions: 1,
      sources: [{ halfWritten: records.length + 1, damaged: [] }],
      unread: expect.arrayContaining([{ name: "novelty", count: 1 }]),
      usage: { calls: 3, total: { input: 30, output: 327 } },
    });
  },
);

test.each(sessions)("%s: a count that is no whole number is unknown", async (_, records) => {
  for (const count of ['"300"', "-300", "300.5"]) {
    const { usage } = await read(jsonLines(records).replace(":300}", `:${count}}`));
    expect(usage).toMatchObject({ calls: 3, callsWithUsage: 2, total: { input: 20, output: 27 } });
  }
});

test.each(sessions)("%s: a fork's copy of its parent counts once", async (_, records) => {
  expect((await read(records, records)).usage).toMatchObject({ calls: 3, total: { output: 327 } });
});

test.each(sessions)(
  "%s: a BOM, CRLF and empty or damaged lines lose nothing",
  async (_, records) => {
    const session = await read(`\ufeff${jsonLines(records).replaceAll("\n", "\r\n\r\n")}oops\r\n`);
    expect(session).toMatchObject({ turns: 3, usage: { total: { output: 327 } } });
    expect(session.sources[0]?.damaged).toEqual([records.length * 2 + 1]);
  },
);

test("a parallel tool call's result is no abandoned branch", async () => {
  const { timeline } = await read(claudeSession);
  const results = timeline.filter(({ type }) => type === "tool-result");
  expect(results.map(({ turn }) => turn)).toEqual([1, 1]);
});

test("a change of effort is shown, and an answer without usage lowers the coverage", async () => {
  const answer = { type: "response_item", payload: { type: "message", role: "assistant" } };
  const session = await read([...codexSession, answer]);
  expect(renderSummary(session)).toContain("effort low (1:2), effort high (1:13)");
  expect(session.usage).toMatchObject({ calls: 4, callsWithUsage: 3 });
});

test("a file that is cut anywhere never counts more than the whole, and odd records break nothing", async () => {
  const type = fc.constantFrom("user", "assistant", "message", "event_msg", "response_item");
  const odd = fc.record({ type, message: fc.jsonValue(), payload: fc.jsonValue() });
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...sessions),
      fc.array(odd),
      fc.nat(),
      async ([, all], more, at) => {
        const rest = jsonLines([...more, ...all.slice(2)]);
        const session = await read(jsonLines(all.slice(0, 2)) + rest.slice(0, at % rest.length));
        expect(session.usage.total.output).toBeLessThanOrEqual(327);
        expect(renderTimeline(session, [])).toContain("Timeline");
      },
    ),
    { seed: 1, numRuns: 30 },
  );
});

test("another kind of file, and a note on a line that is not there, are refused", async () => {
  await expect(read("hello\n")).rejects.toThrow(/no session file.*--attach/);
  const selection = selectionOf(piSession);
  await withImports(tempFolder(), async (store) => {
    const id = await importSession(store, selection, (await previewSession(selection)).digest);
    const note = { source: 1, line: 11, kind: "finding", text: "Here." } as const;
    await expect(addNote(store, id, note)).rejects.toThrow("no line 11. Its last is 10");
  });
});

test("an import past the limit is refused before it is read", async () => {
  const selection = selectionOf(piSession);
  truncateSync(selection.session, 5 * 1024 ** 3);
  await expect(previewSession(selection)).rejects.toThrow("4 GiB at most");
});

test("a draft has the kept requests without their keys, the commit's tree, and is no holdout", async () => {
  const repo = writeFolder({ "a.txt": "then" });
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Start"]]) {
    execFileSync("git", [...identity, ...args], { cwd: repo, stdio: "ignore" });
  }
  writeFolder({ "a.txt": "now" }, repo);
  const session = await read([
    ...piSession,
    piUser("u5", "u4", `Use\nsk-${"made-up".repeat(4)} now.`),
  ]);
  expect(session.sources[0]?.secretLines).toEqual([11]);

  const suite = suiteWith({ cases: "cases/b", judge: "claude-x" });
  const [folder, options] = [
    join(suite, "cases/b"),
    { turns: "2-4", expectation: "Be brief.", repo },
  ];
  await expect(promote(session, folder, options)).rejects.toThrow("Give --revision");
  await expect(promote(session, folder, { ...options, turns: "2-5" })).rejects.toThrow("4 turns");
  await promote(session, folder, { ...options, revision: "HEAD" });
  await expect(promote(session, folder, { expectation: "Other." })).rejects.toThrow("not empty");
  expect(readFileSync(join(folder, "repo/a.txt"), "utf8")).toBe("then");
  const [task] = (await suiteAt(suite)).cases;
  expect(task?.stage.turns).toEqual(["Second.", "Third.", "Use\n[secret] now."]);

  const pinned = suiteWith({ holdout: { from: folder } });
  const sha256 = /sha256: (\w{64})/.exec(await refusalOf(pinned))?.[1];
  expect(await refusalOf(suiteWith({ holdout: { from: folder, sha256 } }))).toContain(
    "be a holdout",
  );
  const draft = readFileSync(join(folder, "case.yaml"), "utf8");
  writeFolder({ "case.yaml": `${draft}split: holdout\n` }, folder);
  expect(await refusalOf(suite)).toContain("cannot be a holdout");
});

test("a line that nests without end is listed as damaged, and the rest is read", async () => {
  const deep = `{"type":"user","a":${"[".repeat(100_000)}${"]".repeat(100_000)}}\n`;
  const session = await read(deep + jsonLines(claudeSession));
  expect([session.sources[0].damaged, session.turns]).toEqual([[1], 3]);
});
