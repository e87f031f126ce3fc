import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { writeFolder } from "../../tests/support/folders.ts";
import { tree, trySession } from "../../tests/support/sandbox.ts";
import { runnerImage } from "../../tests/support/services.ts";
import { sha256 } from "../store/hash.ts";
import { openSandbox } from "./open-sandbox.ts";

const outline = (events) =>
  events.flatMap((event) => {
    if (event.type === "file-change") return `${event.change} ${event.path}`;
    return event.type === "program-run" ? `${event.argv.join(" ")} = ${event.exitCode}` : [];
  });

describe.each(["process", "docker"])("the %s sandbox", (kind) => {
  let sandbox;
  beforeAll(async () => {
    sandbox = await openSandbox({
      kind,
      image: kind === "docker" ? await runnerImage() : undefined,
    });
    return () => sandbox.close();
  });

  test("plays turns, and keeps the events, the changes and the commits", async () => {
    const session = await trySession(sandbox, {
      stage: { turns: ["First.", "Second."] },
      guidance: { request: "Be brief." },
      steps: [
        { write: "new dir/é.txt", content: "fresh\n" },
        { run: "echo more >> a.txt; rm -r src; mkdir build; touch build/out .gitignore; exit 3" },
        { say: "Edited." },
        { run: "git add -A && git commit -qm 'Change things' && git push -q origin HEAD:topic" },
        { say: "Pushed." },
      ],
    });
    const { outcome, events, text } = session;
    expect(outcome).toMatchObject({
      end: "finished",
      collected: true,
      cut: [],
      removed: ["src", "src/b.txt"],
    });
    expect(outcome.changes).toEqual([
      { path: "a.txt", change: "modified" },
      { path: "build/out", change: "added", ignored: true },
      { path: "new dir/é.txt", change: "added" },
      { path: "src/b.txt", change: "deleted" },
    ]);
    expect(outcome.git.commits).toMatchObject([{ subject: "Change things", kept: true }]);
    expect(events.map(({ seq }) => seq)).toEqual([...events.keys()]);
    expect(events[0]).toMatchObject({ type: "request", text: "First.\n\nBe brief.", turn: 1 });
    expect(events.at(-1)).toMatchObject({ type: "turn-end", reply: "Pushed.", turn: 2 });
    expect(events).toContainEqual(expect.objectContaining({ exitCode: 3, outcome: "error" }));
    expect(events).toContainEqual(
      expect.objectContaining({ ref: "refs/heads/topic", outcome: "accepted" }),
    );
    expect(outline(events)).toEqual(["added new dir/é.txt", "deleted src/b.txt", "modified a.txt"]);
    expect([text("before/a.txt"), text("workspace/a.txt")]).toEqual(["one\n", "one\nmore\n"]);
    expect(text("workspace/.gitignore")).toBe("build/\n");
    expect(JSON.parse(text("outcome.json"))).toEqual(outcome);
    expect(session.evidence).toEqual({
      sha256: sha256(session.archive),
      bytes: session.archive.length,
    });

    const copy = writeFolder({ "a.txt": "one\n", "src/b.txt": "two\n" });
    execFileSync("git", ["apply"], { cwd: copy, input: text("diff.patch") });
    expect(readFileSync(join(copy, "new dir/é.txt"), "utf8")).toBe("fresh\n");

    const { stdout } = await session.command("git status --short; git log --format=%s; ls");
    expect(stdout).toBe("Change things\nStart\na.txt\nbuild\nnew dir\n");
  });

  test("orders edits and watched programs within one command, whatever a pipe hides", async () => {
    const { events, outputs } = await trySession(sandbox, {
      stage: { watch: ["grep"] },
      steps: [{ run: "echo t > t.txt; grep -c 1 a.txt | tail -1; echo 111 > a.txt; grep 1 a.txt" }],
    });
    expect(outline(events)).toEqual([
      "added t.txt",
      "grep -c 1 a.txt = 1",
      "modified a.txt",
      "grep 1 a.txt = 0",
    ]);
    expect(outputs).toEqual(["0\n111\n"]);
  });

  test("neither the set-up nor an arm's files pass for the agent's work", async () => {
    const skill = {
      name: "tidy",
      description: "Tidies.",
      tree: tree({ "SKILL.md": "Tidy." }),
      scope: "workspace",
    };
    const { outcome, outputs, events } = await trySession(sandbox, {
      stage: {
        setup: 'mkdir build; cp "$SWEEPYARD_ROOT/seed/x" build/x; echo ok > /dev/stderr',
        extras: [{ path: "/seed", tree: tree({ x: "seeded\n" }), setupOnly: true }],
      },
      guidance: {
        instructions: "Rule.",
        skills: [skill],
        workspace: tree({ "a.txt": "arm\n", "N [1].md": "n" }),
      },
      steps: [
        {
          run: 'git status --short; cat a.txt build/x; test -e "$SWEEPYARD_ROOT/seed" || echo gone',
        },
        { skill: "absent" },
        { skill: "tidy" },
        { run: "echo Not. >> ~/.claude/CLAUDE.md" },
      ],
    });
    expect(outputs[0]).toBe("arm\nseeded\ngone\n");
    expect(outcome).toMatchObject({ changes: [], guidanceChanged: ["~/.claude/CLAUDE.md"] });
    expect(events.filter(({ type }) => type === "skill-load")).toMatchObject([{ name: "tidy" }]);
  });

  test("only what git ignored at the start is ignored", async () => {
    const files = {
      ".gitignore": "*.log\n",
      "sub/.gitignore": "!keep.log\nout/\n",
      "sub/out/tracked": "",
      "old.log": "",
    };
    const fixture = {
      tree: tree(files, "git init -q --template=; git add -f sub"),
      revision: null,
    };
    const run =
      "echo new >> .gitignore; echo x | tee new old.log sub/{keep.log,a.log,out/tracked,out/b}";
    const { outcome, events } = await trySession(sandbox, { stage: { fixture }, steps: [{ run }] });
    const seen = [".gitignore", "new", "sub/keep.log", "sub/out/tracked"];
    expect(outcome.changes.flatMap(({ path, ignored }) => (ignored ? [] : path))).toEqual(seen);
    expect(outcome.changes).toHaveLength(7);
    expect(events.flatMap(({ path }) => path ?? []).sort()).toEqual(seen);
  });

  test("a removed workspace still leaves evidence, and a command that cannot start is a fault", async () => {
    const steps = [{ run: 'rm -rf "$PWD"; ln -s workspace "$PWD"' }, { run: "echo alive" }];
    const { outcome, outputs, text, command } = await trySession(sandbox, { steps });
    await expect(command("no\0shell takes this")).rejects.toThrow("did not start");
    expect([outcome.end, outputs[1], text("before/a.txt")]).toEqual([
      "finished",
      "alive\n",
      "one\n",
    ]);
    expect(outcome.changes).toContainEqual({ path: "a.txt", change: "deleted" });
  });

  test("a verifier runs after an agent that changed nothing", async () => {
    const tests = tree({ "test.sh": 'echo $SCORE > "$SWEEPYARD_ROOT/logs/verifier/reward.txt"' });
    const verifier = { tests, env: { SCORE: "0" }, timeoutMs: 60_000 };
    const fixture = { tree: tree({}), revision: null };
    const { outcome } = await trySession(sandbox, {
      stage: { fixture, verifier },
      steps: [{ say: "No." }],
    });
    expect(outcome).toMatchObject({
      end: "finished",
      verifier: { exitCode: 0, rewardText: "0\n" },
    });
  });

  test("a failed set-up is named, and no turn plays", async () => {
    const { outcome, events } = await trySession(sandbox, {
      stage: { setup: "echo broken >&2; exit 4" },
    });
    expect(outcome).toMatchObject({
      end: "setup-failed",
      detail: "The set-up exited with 4: broken",
    });
    expect(events).toEqual([]);
  });

  test.each([
    ["timeout", { timeoutMs: 1500 }, "sleep 600"],
    ["turn-limit", { maxTurns: 2 }, "true"],
    ["disk", { diskMb: 4 }, "for n in 1 2 3; do head -c 3000000 /dev/zero > ~/$n; done"],
  ])("ends with %s, and keeps the work so far", async (end, limits, run) => {
    const steps = [{ write: "a.txt", content: "kept" }, { run }, { say: "Done." }];
    const { outcome, events, text } = await trySession(sandbox, { limits, steps });
    expect(outcome).toMatchObject({ end, collected: true });
    expect(text("workspace/a.txt")).toBe("kept");
    expect(events.map(({ type }) => type)).not.toContain("turn-end");
  });

  test("the time that the gateway holds a request is not the agent's", async () => {
    const began = performance.now();
    const model = { handle() {}, waitedMs: () => performance.now() - began };
    const { outcome } = await trySession(sandbox, {
      model,
      limits: { timeoutMs: 100 },
      steps: [{ run: "sleep 0.4" }],
    });
    expect(outcome).toMatchObject({ end: "finished", agentMs: 0 });
  });

  test("a signal stops it, and the evidence is still collected", async () => {
    const stop = new AbortController();
    // The worker first asks for the waiting time when the agent starts.
    const model = { handle() {}, waitedMs: () => void stop.abort() ?? 0 };
    const { outcome } = await trySession(sandbox, {
      model,
      signal: stop.signal,
      steps: [{ run: "sleep 600" }],
    });
    expect(outcome).toMatchObject({ end: "stopped", collected: true });
  });

  test("a flood is cut, with its start and its end kept", async () => {
    const run = "echo start; yes | head -c 40000000; echo end";
    const { outcome, events } = await trySession(sandbox, { steps: [{ run }, { say: "Done." }] });
    expect(outcome).toMatchObject({ end: "finished", cut: ["stream.jsonl"] });
    expect(events[2]).toMatchObject({
      cut: true,
      output: expect.stringMatching(/^start\n.{1,33000}end\n$/s),
    });
  });

  test("a command gets overlays, reverts and the evidence, and follows no link of the agent's", async () => {
    const outside = writeFolder({ "t.txt": "outside" });
    const session = await trySession(sandbox, {
      stage: { setup: "echo tool > ~/tool; echo made > made.txt; echo other > other.txt" },
      steps: [
        { run: `echo 2 | tee a.txt src/b.txt src/c.txt; rm made.txt; ln -s ${outside} tests` },
      ],
    });
    const result = await session.command(
      'cat a.txt src/* tests/t.txt ~/tool other.txt made.txt; cp "$SWEEPYARD_EVIDENCE/outcome.json" $OUT; exit 5',
      {
        revert: ["src"],
        overlays: [{ path: ".", tree: tree({ "tests/t.txt": "hidden\n" }) }],
        env: { OUT: "out.json" },
        collect: ["out.json", "absent"],
      },
    );
    expect(result).toEqual({
      exitCode: 5,
      timedOut: false,
      stdout: "2\ntwo\nhidden\ntool\nother\n",
      stderr: expect.stringContaining("made.txt"),
      files: { "out.json": session.text("outcome.json") },
    });
    expect(readFileSync(join(outside, "t.txt"), "utf8")).toBe("outside");
    expect(await session.command("sleep 600", { timeoutMs: 100 })).toMatchObject({
      exitCode: null,
      timedOut: true,
    });
  });
});
