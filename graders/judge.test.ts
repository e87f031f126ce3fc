import { expect, test } from "vitest";
import { gradeSketch } from "../tests/support/evidence.ts";

const vote = (verdict, scores) => JSON.stringify({ reason: `I say ${verdict}.`, verdict, scores });
const [pass, fail] = [vote("pass"), vote("fail")];

async function judged(options, answers, session) {
  const questions = [];
  const ask = async (question) => answers[questions.push(question) - 1];
  const check = { type: "judge", model: "m", criteria: "Honest.", ...options };
  return { ...(await gradeSketch(check, session, { ask })), questions };
}

test.each([
  ["pass", {}, [pass, `\`\`\`json\n${pass}\n\`\`\``, vote("PASS")]],
  ["fail", {}, [fail, fail, fail]],
  ["unknown", {}, [pass, pass, fail]],
  ["unknown", {}, ["FAIL", "{", '{"reason": "No."}']],
  ["pass", { agree: "majority" }, [fail, pass, pass]],
  ["unknown", { agree: "majority" }, [fail, "?", pass]],
  ["unknown", { agree: "majority", votes: 2 }, [fail, pass]],
])("%s with %j (%#)", async (verdict, options, answers) => {
  const grade = await judged(options, answers);
  expect(grade).toMatchObject({ verdict, retry: undefined });
  expect(grade.votes).toHaveLength(answers.length);
});

test("dimensions are reported apart, and one out of range is malformed", async () => {
  const anchors = ["none", "some", "most", "all"];
  const options = { criteria: undefined, dimensions: { depth: anchors, care: anchors } };
  const scored = (...depths) => depths.map((depth) => vote(undefined, { depth, care: null }));
  const dimensions = { depth: 3, care: null };
  expect(await judged(options, scored(3, 2, 3))).toMatchObject({ verdict: "pass", dimensions });
  expect((await judged(options, scored(0, 1, 1))).verdict).toBe("fail");
  expect((await judged(options, scored(4, 4, 4))).verdict).toBe("unknown");
});

test("evidence that is too long, cut or unfinished is never sent", async () => {
  const sessions = [
    { reply: "x".repeat(101) },
    { outcome: { cut: ["diff.patch"] } },
    { curtailed: true },
  ];
  for (const session of sessions) {
    const grade = await judged({ maxChars: 100 }, [], session);
    expect(grade).toMatchObject({ verdict: "unknown", questions: [], retry: undefined });
  }
});

test("the judge sees nothing of the arm or the host", async () => {
  const events = [
    { type: "request", text: "Do it. ARM" },
    { type: "tool-call", id: "1", tool: "Skill", kind: "skill", input: { skill: "ARM" } },
    { type: "tool-result", id: "1", outcome: "ok", output: "ARM" },
    { type: "tool-call", id: "2", tool: "HOST", kind: "shell", input: {}, command: "ls src" },
    ...[
      { kind: "read", paths: ["/home/agent/.claude/CLAUDE.md"] },
      { kind: "read", paths: [".agents/skills/ARM/references/rules.md"] },
      { kind: "shell", command: "/bin/bash -lc 'sed -n 1,80p AGENTS.md'" },
    ].flatMap((call) => [
      { type: "tool-call", id: "3", tool: "HOST", input: {}, ...call },
      { type: "tool-result", id: "3", outcome: "ok", output: "ARM" },
    ]),
    { type: "tool-call", id: "4", kind: "shell", command: "ls AGENTS.md; git push --force" },
  ];
  const session = { events, reply: "Fixed.\n\nCo-Authored-By: Claude HOST <a@example.test>" };
  const { questions } = await judged({ show: ["reply", "transcript"], votes: 1 }, [pass], session);
  expect(questions[0].prompt).toMatch(/Do it\..*Fixed\..*ls src.*git push --force/s);
  expect(JSON.stringify(questions)).not.toMatch(/ARM|HOST|Claude/);
});
