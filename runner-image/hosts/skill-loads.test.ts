import { expect, test } from "vitest";
import { skillsLoadedBy } from "./skill-loads.ts";

const text = "---\nname: tidy\n---\nBody.";

test.each([
  ["sed -n '1,200p' ~/.agents/skills/tidy/SKILL.md", "Body.", ["tidy"]],
  ["cd ~/.agents/skills/tidy && cat SKILL.md", text, ["tidy"]],
  ["cat ~/.agents/skills/*/SKILL.md", `${text}\n${text.replace("tidy", "other")}`, ["tidy"]],
  ["ls ~/.agents/skills/tidy/SKILL.md", "/home/agent/.agents/skills/tidy/SKILL.md", []],
  ["cat > skills/tidy/SKILL.md <<E && echo written", "written", []],
  ["cat notes.md", text, []],
])("%s", (command, output, loaded) => {
  const call = { kind: "shell", tool: "bash", input: {}, command };
  expect(skillsLoadedBy(call, { outcome: "ok", output }, ["tidy"])).toEqual(loaded);
});
