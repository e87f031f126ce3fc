import { hash } from "node:crypto";
import { lexer, type MarkedToken, type Tokens, walkTokens } from "marked";
import * as z from "zod";
import { inTime } from "./deadline.ts";
import { textFaults, textRulesSchema } from "./git-text.ts";
import { countSentences } from "./sentences.ts";

export const bodyRulesSchema = textRulesSchema.extend({
  headings: z.boolean().optional(),
  checkboxes: z.boolean().optional(),
  /** The heading of a section that holds only checkbox lines, of one sentence each. */
  checklist: z.string().min(1).optional(),
});

function readMarkdown(body: string): { blocks: MarkedToken[]; types: Set<string> } {
  const blocks = lexer(body) as MarkedToken[];
  const types = new Set<string>();
  walkTokens(blocks, (token) => {
    types.add(token.type === "list_item" && token.task ? "task" : token.type);
  });
  return { blocks, types };
}

/** The body is read as GitHub renders it, so a `#` inside a code block is no heading. */
export function bodyFaults(body: string, rules: z.infer<typeof bodyRulesSchema> = {}): string[] {
  const { blocks, types } = inTime({ name: "Reading the body", key: hash("sha256", body) }, () =>
    readMarkdown(body),
  );
  const faults = textFaults(body, rules);
  if (rules.headings === !types.has("heading")) {
    faults.push(rules.headings ? "has no heading" : "has a heading");
  }
  if (rules.checkboxes === !types.has("task")) {
    faults.push(rules.checkboxes ? "has no checkbox" : "has a checkbox");
  }
  return rules.checklist ? [...faults, ...checklistFaults(blocks, rules.checklist)] : faults;
}

function checklistFaults(blocks: MarkedToken[], title: string): string[] {
  const bare = (text: string) => text.replace(/[*_:]/g, "").trim().toLowerCase();
  const heading = blocks
    .filter((block) => block.type === "heading")
    .find(({ text }) => bare(text) === bare(title));
  if (!heading) return [`has no "${title}" heading`];

  const after = blocks.slice(blocks.indexOf(heading) + 1);
  const end = after.findIndex((block) => block.type === "heading" && block.depth <= heading.depth);
  const section = after
    .slice(0, end < 0 ? undefined : end)
    .filter(({ type }) => type !== "space" && type !== "hr");
  if (section.length === 0) return [`has nothing under "${title}"`];
  return section
    .flatMap((block) =>
      block.type === "list" ? block.items.filter((item) => !isOneSentenceTask(item)) : [block],
    )
    .map(({ raw }) => `has "${raw.trim().slice(0, 80)}" under "${title}"`)
    .map((fault) => `${fault}, which is not a checkbox line of one sentence`);
}

function isOneSentenceTask({ task, text }: Tokens.ListItem): boolean {
  // A nested list or a second paragraph counts as a further sentence.
  return task && countSentences(text) === 1;
}
