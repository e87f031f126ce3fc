import { stringify } from "yaml";

export const markdown = (fields: object, body = "") => `---\n${stringify(fields)}---\n${body}\n`;

export const plugin = {
  ".claude-plugin/plugin.json": JSON.stringify({ name: "desk", version: "1.2.0" }),
  ".mcp.json": JSON.stringify({ mcpServers: { tickets: { command: "false" } } }),
  "skills/triage/SKILL.md": markdown(
    { name: "triage", description: "Sorts support tickets by urgency." },
    "Put overdue tickets first.",
  ),
};

export function pluginCase(name: string, graders: Record<string, string | object>, settings = {}) {
  const files = Object.entries(graders).map(([grader, fields]) => [
    `evals/${name}/graders/${grader}.md`,
    typeof fields === "string" ? fields : markdown(fields),
  ]);
  const prompt = markdown({ runs: 1, ...settings }, `Play ${name}.`);
  return { [`evals/${name}/prompt.md`]: prompt, ...Object.fromEntries(files) };
}

const uuid = (last: number) => `00000000-0000-4000-8000-00000000000${last}`;
const record = (role: string, number: number, content: string) => ({
  type: role,
  uuid: uuid(number),
  parentUuid: number > 1 ? uuid(number - 1) : null,
  sessionId: uuid(0),
  timestamp: "2026-01-01T00:00:00Z",
  message: { role, content: [{ type: "text", text: content }] },
});

/** A transcript of one exchange. */
export const transcript = (request: string, reply: string) =>
  [record("user", 1, request), record("assistant", 2, reply)]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join("");
