import { once } from "node:events";
import { connect } from "node:http2";
import { createServer } from "node:net";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { pack } from "tar-stream";
import { expect, test } from "vitest";
import { routes } from "../../runner-image/protocol/channel.ts";
import { Excerpt } from "../../runner-image/protocol/excerpt.ts";
import { lineReader, parseBoundedLine } from "../../runner-image/protocol/lines.ts";
import { wire } from "../../runner-image/protocol/wire.ts";
import { tempFolder } from "../../tests/support/folders.ts";
import { readTree } from "../suite/tree.ts";
import { converse } from "./conversation.ts";
import { demultiplex } from "./engine.ts";
import { EvidenceWriter } from "./evidence-writer.ts";
import { SessionLog } from "./session-log.ts";

const seeded = { seed: 1 };
const piecesOf = (whole, size) =>
  Array.from({ length: Math.ceil(whole.length / size) }, (_, index) =>
    whole.slice(index * size, (index + 1) * size),
  );
const pieceSize = fc.integer({ min: 1, max: 30 });

async function rewrite(entries, keptBytes) {
  const tar = pack();
  for (const [header, content] of entries) tar.entry(header, content);
  tar.finalize();
  const file = join(tempFolder(), "evidence.tgz");
  const writer = new EvidenceWriter(file);
  await writer.addState(Readable.from([(await buffer(tar)).subarray(0, keptBytes)]));
  const cut = [...(await writer.cutMembers())];
  await writer.finish({ "outcome.json": "ours" });
  return { cut, members: await readTree(file) };
}

test("a sandbox's tar cannot escape, repeat a name or forge a member", async () => {
  const { members, cut } = await rewrite([
    [{ name: "workspace/a" }, "first"],
    [{ name: "workspace/a" }, "second"],
    [{ name: "workspace/../outcome.json" }, "forged"],
    [{ name: "events.jsonl" }, "forged"],
    [{ name: "/etc/a" }, "forged"],
    [{ name: "before/b", type: "link", linkname: "/etc/passwd" }],
    [{ name: "workspace/device", type: "character-device" }],
    [{ name: "workspace/out", type: "symlink", linkname: "/tmp" }],
    [{ name: "workspace/out/through" }, "forged"],
  ]);
  const texts = Object.fromEntries(
    [...members].map(([name, content]) => [name, content.toString()]),
  );
  expect(texts).toEqual({ "workspace/a": "first", "diff.patch": "", "outcome.json": "ours" });
  expect(cut).toEqual(["workspace/", "before/"]);
});

test("a tar that breaks off still gives readable evidence, marked as cut", async () => {
  const { members, cut } = await rewrite([[{ name: "workspace/a" }, "x".repeat(5000)]], 2000);
  expect([members.get("outcome.json").toString(), cut]).toEqual(["ours", ["workspace/"]]);
});

test("past its limit the log drops events, but not a turn's reply", () => {
  const log = new SessionLog(1);
  const text = "x".repeat(1024 * 1024);
  for (let count = 0; count < 40; count++)
    log.add({ type: "event", event: { type: "message", text } });
  log.add({ type: "event", event: { type: "turn-end", reply: "Last." } });
  const lines = log.members()["events.jsonl"].toString().trim().split("\n");
  expect(JSON.parse(lines.at(-1))).toMatchObject({ seq: 31, reply: "Last." });
  expect([...log.cut]).toEqual(["events.jsonl"]);
});

test("Docker's frames come apart alike, wherever the stream is split", async () => {
  const frames = fc.array(fc.tuple(fc.constantFrom(1, 2), fc.string()));
  const property = fc.asyncProperty(frames, pieceSize, async (sent, size) => {
    const wire = Buffer.concat(
      sent.map(([kind, text]) =>
        Buffer.from([kind, 0, 0, 0, 0, 0, 0, text.length, ...Buffer.from(text)]),
      ),
    );
    const stderr = [];
    const stdout = await buffer(
      Readable.from(piecesOf(wire, size)).pipe(demultiplex((text) => stderr.push(text))),
    );
    const expected = [1, 2].map((wanted) =>
      sent.flatMap(([kind, text]) => (kind === wanted ? text : [])).join(""),
    );
    expect([stdout.toString(), stderr.join("")]).toEqual(expected);
  });
  await fc.assert(property, seeded);
});

test("lines and excerpts do not depend on how the text arrives", () => {
  const property = fc.property(fc.array(fc.string({ minLength: 1 })), pieceSize, (lines, size) => {
    const text = lines.map((line) => `${line}\n`).join("");
    const seen = [];
    const read = lineReader(
      6,
      (line) => seen.push(line),
      () => seen.push(null),
    );
    const excerpt = new Excerpt(20);
    for (const piece of piecesOf(text, size)) {
      read(piece);
      excerpt.add(piece);
    }
    expect(seen).toEqual(lines.map((line) => (line.length > 6 ? null : line)));
    const shortened = `${text.slice(0, 10)}\n[${text.length - 20} characters cut]\n${text.slice(-10)}`;
    expect(excerpt.text).toBe(text.length > 20 ? shortened : text);
  });
  fc.assert(property, seeded);
});

test("a line is parsed as JSON, unless it is too deep or has too many values", () => {
  const property = fc.property(fc.jsonValue({ maxDepth: 8 }), (value) => {
    const line = JSON.stringify([value, '\\"['.repeat(300)]);
    expect(parseBoundedLine(line)).toEqual(JSON.parse(line));
  });
  fc.assert(property, seeded);
  const nested = (levels) => "[".repeat(levels) + "]".repeat(levels);
  expect(parseBoundedLine(nested(200))).toHaveLength(1);
  expect(parseBoundedLine(nested(201))).toBeUndefined();
  expect(parseBoundedLine(`[${"0,".repeat(2_000_000)}0]`)).toBeUndefined();
});

test("a malformed report leaves a marked gap, and the worker reads on", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const supervisor = connect(`http://127.0.0.1:${server.address().port}`).on("error", () => {});
  const [socket] = await once(server, "connection");
  server.close();
  const log = new SessionLog(1);
  const ended = converse(
    { stdio: wire(socket, socket) },
    {
      ...{ job: {}, stage: { fixture: {}, extras: [] }, trees: [], handlers: {} },
      ...{ timeoutMs: 60_000, signal: new AbortController().signal },
      onReport: (report) => log.add(report),
    },
  );
  const reports = supervisor.request({ ":method": "POST", ":path": routes.job });
  const event = (fields) => `{"type":"event","event":{${fields}}}`;
  const deep = "[".repeat(100_000) + "]".repeat(100_000);
  const lines = [
    "{",
    "null",
    event('"type":"novelty"'),
    event('"type":"message","text":7'),
    event(`"type":"tool-call","id":"1","tool":"a","kind":"other","input":{"a":${deep}}`),
    event('"type":"message","text":"Kept.","seq":9,"turn":9'),
  ];
  reports
    .on("error", () => {})
    .resume()
    .end(`${lines.join("\n")}\n`);
  await ended;
  supervisor.destroy();
  expect(JSON.parse(log.members()["events.jsonl"])).toMatchObject({
    seq: 0,
    turn: 1,
    text: "Kept.",
  });
  expect([...log.cut]).toEqual(["events.jsonl"]);
});
