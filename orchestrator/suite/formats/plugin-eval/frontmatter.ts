import { readText } from "../../text.ts";
import { shown, whereIs } from "../../where.ts";
import { parseYaml, type YamlPlace } from "../../yaml.ts";
import type { Findings } from "../findings.ts";

export interface Markdown {
  /** Empty, and still good for errors, when the file has no frontmatter. */
  place: YamlPlace;
  fields: Record<string, unknown> | undefined;
  body: string;
}

const opening = /^(?:\s*\n)?---[ \t]*\n/;

/** Only a line of its own closes the frontmatter. Blank lines stand in for the fence, to keep lines. */
export function splitFrontmatter(text: string): { yaml?: string; body: string } | undefined {
  const start = opening.exec(text);
  if (!start) return { body: text };
  const rest = text.slice(start[0].length);
  const end = /(?<=^|\n)---[ \t]*(\n|$)/.exec(rest);
  if (!end) return undefined;
  const yaml = start[0].replace(/[^\n]/g, "") + rest.slice(0, end.index);
  return { yaml, body: rest.slice(end.index + end[0].length) };
}

/** The caller has confined the path. */
export function readMarkdown(file: string, findings: Findings): Markdown {
  const text = readText(file);
  const at = (line: number) => whereIs(`${shown(file)}:${line}`);
  const parts = splitFrontmatter(text);
  if (!parts) throw at(1).error("The frontmatter never ends. Close it with a line of ---.");
  const { yaml, body } = parts;

  const dashes = yaml?.split("\n").findIndex((line) => line.includes("---")) ?? -1;
  if (dashes >= 0) {
    const cut =
      "`claude plugin eval` ends the frontmatter at this ---, and loses the keys after it.";
    findings.warn(at(dashes + 1), `${cut} Here it is part of the line.`);
  }
  if (yaml !== undefined && !text.startsWith("---")) {
    findings.warn(at(1), "`claude plugin eval` sees no frontmatter unless line 1 is ---.");
  }
  const place = parseYaml(yaml ?? "", file);
  const fields = yaml === undefined ? undefined : (place.value ?? {});
  if (fields !== undefined && (typeof fields !== "object" || Array.isArray(fields))) {
    throw place.error("The frontmatter must map keys to values.");
  }
  return { place, fields: fields as Markdown["fields"], body: body.trim() };
}
