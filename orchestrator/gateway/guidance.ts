import type { Guidance } from "../../runner-image/protocol/request.ts";

/** Hosts indent, wrap and escape what they pass on, so only letters and digits are compared. */
function lettersOf(text: string): string {
  return text.replace(/&(\w+|#\w+);/g, "").replace(/[^\p{L}\p{N}]+/gu, "");
}

/** Hosts may drop a file's front matter and comments. */
function linesOf(markdown = ""): string[] {
  const shown = markdown.replace(/^\uFEFF?---\r?\n.*?\n---/s, "").replace(/<!--.*?-->/gs, "\n");
  return shown.split("\n").map(lettersOf).filter(Boolean);
}

function textOf(body: unknown): string {
  const texts: string[] = [];
  const values = [body];
  for (const value of values) {
    if (typeof value === "string") texts.push(value);
    else if (typeof value === "object" && value !== null) {
      for (const inner of Object.values(value)) values.push(inner);
    }
  }
  return texts.join("\n");
}

/** A name alone, such as `commit`, is in every request. It must be there as a listed skill. */
function offers(
  text: string,
  letters: string,
  skill: { name: string; description: string },
): boolean {
  if (!text.includes(skill.name)) return false;
  const opening = lettersOf(skill.description).slice(0, 30);
  if (opening && letters.includes(opening)) return true;
  const listed = text.match(/^- \S+$/gm) ?? [];
  return (
    text.includes(`/${skill.name}/SKILL.md`) ||
    listed.some((line) => line === `- ${skill.name}` || line.endsWith(`:${skill.name}`))
  );
}

/** A test of whether a request holds all of the guidance; none if no request could show it. */
export function guidanceTest(guidance?: Guidance): ((body: unknown) => boolean) | undefined {
  if (!guidance) return undefined;
  const lines = [guidance.instructions, guidance.request, guidance.system].flatMap((text) =>
    linesOf(text),
  );
  const skills = [...guidance.skills, ...guidance.plugins.flatMap((plugin) => plugin.skills)];
  if (lines.length === 0 && skills.length === 0) return undefined;
  return (body) => {
    const text = textOf(body);
    const letters = lettersOf(text);
    return (
      lines.every((line) => letters.includes(line)) &&
      skills.every((skill) => offers(text, letters, skill))
    );
  };
}
