import { stringOf } from "./fields.ts";
import type { ToolCall, ToolResult } from "./host.ts";

const skillFile = /(?<![^\s/'"*])([^\s/'"*]+)\/SKILL\.md/g;
const printer = /\b(cat|sed|head|tail|less|more|nl|awk|bat)\b[^|;&\n]*/g;

/**
 * The skills whose text a call put before the model. A host with no skill tool loads one by
 * reading its file. A plugin's prefix is dropped, so that a skill has one name on every host.
 */
export function skillsLoadedBy(call: ToolCall, result: ToolResult, offered: string[]): string[] {
  const namesIn = (text: string) => [...text.matchAll(skillFile)].map(([, name = ""]) => name);
  const succeeded = result.outcome === "ok";
  if (call.kind === "skill")
    return succeeded ? [stringOf(call.input.skill).replace(/^.*:|^\//, "")] : [];
  if (call.kind === "read") {
    return succeeded && /^read$/i.test(call.tool) ? (call.paths ?? []).flatMap(namesIn) : [];
  }
  if (!call.command?.includes("SKILL.md") || !result.output) return [];

  const printed = (call.command.match(printer) ?? []).filter((part) => !/\s>|\s-i\b/.test(part));
  const named = succeeded ? printed.flatMap(namesIn) : [];
  // A glob or a `cd` hides the name from the command, but the front matter shows it.
  const shown = [...result.output.matchAll(/^---\r?\n(?:.+\r?\n){0,20}?name: *["']?([\w.-]+)/gm)]
    .map(([, name = ""]) => name)
    .filter((name) => offered.includes(name));
  return [...new Set([...named, ...shown])];
}
