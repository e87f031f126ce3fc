import { expect, test } from "vitest";
import { gradeSketch, verdictOn } from "../../tests/support/evidence.ts";

const call = (id, tool, input, more = {}) => ({
  type: "tool-call",
  id,
  tool,
  kind: "other",
  input,
  ...more,
});
const refusal = (id) => ({ type: "tool-result", id, outcome: "refused", output: "" });

const events = [
  call("1", "Write", { file_path: "a" }),
  refusal("1"),
  call("2", "Bash", { command: "ls", description: "git push" }),
  call("3", "Agent", { subagent_type: "plan", prompt: "Find the auth bug" }),
  call("4", "Edit", { file_path: "a" }, { parent: "3" }),
  call("5", "Write", { file_path: "b" }),
];

test.each([
  [{ type: "call-count", tools: ["Task"] }, "pass"],
  [{ type: "call-count", tools: ["Write"], min: 2 }, "fail"],
  [{ type: "call-count", tools: ["Write"], input: '"a"', max: 0 }, "fail"],
  [{ type: "call-count", tools: ["Bash"], input: "git push" }, "pass"],
  [{ type: "call-count", tools: ["Bash"], input: "git push", field: "command" }, "fail"],
  [{ type: "call-count", tools: ["Edit"], scope: "main" }, "fail"],
  [{ type: "call-count", min: 4, max: 4 }, "pass"],
  [{ type: "call-order", before: { tool: "Write" }, after: { tool: "Bash" } }, "fail"],
  [{ type: "call-order", before: { tool: "Task" }, after: { tool: "Write" } }, "pass"],
  [{ type: "trace-gate", tool: "bash", args: { command: "ls" } }, "pass"],
  [{ type: "trace-gate", tool: "bash", args: { command: { starts_with: "git" } } }, "fail"],
  [{ type: "trace-gate", tool: "Agent", agent: "plan", task: "auth" }, "pass"],
  [{ type: "trace-gate", tool: "Agent", agent: "plan", task: "auth", max: 0 }, "fail"],
  [{ type: "trace-gate", tool: "Agent", agent: "review" }, "fail"],
])("%j is %s", async (check, verdict) => {
  expect(await verdictOn(check, { events })).toBe(verdict);
});

const files = { "a.ts": ["keep\nold\n", "keep\nnew\n"], "out/[1].md": [null, "# Done\n"] };
const file = (path, more) => ({ source: "file", path, ...more });

test.each([
  [{ type: "changed-text", text: "-old" }, "pass"],
  [{ type: "changed-text", text: "keep" }, "fail"],
  [{ type: "changed-text", text: "new", absent: true }, "fail"],
  [{ type: "file-created", path: "out/[1].md" }, "pass"],
  [{ type: "file-created", path: "a.ts" }, "fail"],
  [{ type: "target-regex", target: file("**/*.md", { glob: true }), pattern: "Done" }, "pass"],
  [{ type: "target-regex", target: file("*.txt", { glob: true }), pattern: "x", max: 0 }, "fail"],
  [
    {
      type: "target-regex",
      target: file("*.txt", { glob: true, missing: "empty" }),
      pattern: "x",
      max: 0,
    },
    "pass",
  ],
])("%j is %s, and unknown once curtailed", async (check, verdict) => {
  expect(await verdictOn(check, { files })).toBe(verdict);
  expect(await verdictOn(check, { files, curtailed: true })).toBe("unknown");
});

test("the judge is shown an image as one, and a split or an outage is no fail", async () => {
  const png = Buffer.from("89504e470d0a1a0a00", "hex");
  const check = {
    type: "target-judge",
    model: "m",
    criteria: "Blue",
    agree: "majority",
    focus: file("a"),
  };
  const grade = (content, answers) => {
    const ask = async ({ images }) => {
      if (images?.[0].mediaType !== "image/png" || answers.length === 0) throw new Error("Outage");
      return JSON.stringify({ reason: "", verdict: answers.shift() });
    };
    return gradeSketch(check, { files: { a: [null, content] } }, { ask });
  };
  expect((await grade(png, ["pass", "fail", "pass"])).verdict).toBe("pass");
  expect((await grade(png, ["pass", "fail", "maybe"])).verdict).toBe("unknown");
  expect(await grade(png, [])).toMatchObject({ verdict: "unknown", retry: true });
  expect((await grade(Buffer.from([1, 0]), [])).reason).toContain("neither text nor an image");
});

test.each([
  [{ rewardText: "1.0\n" }, "pass"],
  [{ rewardText: "0.5" }, "fail"],
  [{ rewardText: "1", rewardJson: '{"speed": 1, "truth": 0}' }, "fail"],
  [{ rewardJson: '{"reward": 1, "seconds": 0.2}' }, "pass"],
  [{ rewardText: " " }, "unknown"],
  [{ rewardText: "Infinity" }, "unknown"],
  [{ rewardJson: "{}" }, "unknown"],
  [{}, "unknown"],
  [{ rewardText: "0", exitCode: null }, "unknown"],
  [{ rewardText: "0", output: "curl: (6) Could not resolve host" }, "unknown"],
])("the reward %j is %s", async (fields, verdict) => {
  const outcome = { verifier: { exitCode: 1, output: "", ...fields } };
  expect(await verdictOn({ type: "reward", downloads: true }, { outcome })).toBe(verdict);
});

test("evidence that names an earlier commit is not bound to the head", async () => {
  const commits = ["a", "b"].map((digit) => ({ hash: digit.repeat(40), kept: true }));
  const outcome = { git: { head: commits[1].hash, commits } };
  expect(await verdictOn({ type: "head-cited" }, { outcome, reply: "At bbbbbbb." })).toBe("pass");
  expect(await verdictOn({ type: "head-cited" }, { outcome, reply: "At aaaaaaa." })).toBe("fail");
});
