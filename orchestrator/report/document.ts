import { eastAsianWidth } from "get-east-asian-width";
import { markdownTable } from "markdown-table";
import { sumOf } from "../stats/lists.ts";
import { plainText } from "../terminal.ts";

/** One description of a page, which a terminal and Markdown each lay out in their own way. */
export type Block =
  | { title: string }
  | { heading: string }
  | { paragraph: string }
  | { list: string[] }
  | { table: string[][] };

function oneLine(text: string): string {
  return plainText(text).replace(/[\n\t\u2028\u2029]+/g, " ");
}

function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  const characters = [...text.replace(/\p{M}/gu, "")];
  return sumOf(characters, (character) => eastAsianWidth(character.codePointAt(0) ?? 0));
}

/** A column whose every value is a figure is set to the right. */
function alignments([header = [], ...rows]: string[][]): ("l" | "r")[] {
  const isFigure = (cell = "") => /^[-+$\d.%/ ]*$/.test(cell.replace(/ to |[()]/g, ""));
  return header.map((_, column) => (rows.every((row) => isFigure(row[column])) ? "r" : "l"));
}

/** Aligned columns. The first row is the header. */
export function textTable(table: string[][]): string {
  const rows = table.map((row) => row.map(oneLine));
  const columns = alignments(rows).map((alignment, column) => ({
    alignment,
    width: rows.reduce((most, row) => Math.max(most, widthOf(row[column] ?? "")), 0),
  }));
  const lines = rows.map((row) =>
    columns.map(({ alignment, width }, column) => {
      const cell = row[column] ?? "";
      const padding = " ".repeat(width - widthOf(cell));
      return alignment === "r" ? padding + cell : cell + padding;
    }),
  );
  return lines.map((cells) => cells.join("  ").trimEnd()).join("\n");
}

function wrapped(text: string, indent = ""): string {
  return oneLine(text).replace(/(?=.{97})(.{1,96}) /gy, `$1\n${indent}`);
}

function textBlock(block: Block): string {
  if ("title" in block) return oneLine(block.title);
  if ("heading" in block) return `== ${oneLine(block.heading)} ==`;
  if ("paragraph" in block) return wrapped(block.paragraph);
  if ("list" in block) return block.list.map((item) => `- ${wrapped(item, "  ")}`).join("\n");
  return textTable(block.table);
}

/** Names come from users and agents: none may become a link, a mention, an image or a tag. */
function escaped(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]|~#$]/g, "\\$&")
    .replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/(?<=@)|(?<=:)(?=\/\/)|(?<=www)(?=\.)/gi, "&#8203;")
    .replace(/^(\d*)([-+.)]) /, "$1\\$2 ");
}

function markdownBlock(block: Block): string {
  if ("title" in block) return `## ${escaped(block.title)}`;
  if ("heading" in block) return `### ${escaped(block.heading)}`;
  if ("paragraph" in block) return escaped(block.paragraph);
  if ("list" in block) return block.list.map((item) => `- ${escaped(item)}`).join("\n");
  const cells = block.table.map((row) => row.map(escaped));
  return markdownTable(cells, { align: alignments(block.table) });
}

function hasContent(block: Block): boolean {
  return !("list" in block) || block.list.length > 0;
}

export function renderBlocks(blocks: readonly Block[], format: "text" | "md"): string {
  return blocks
    .filter(hasContent)
    .map(format === "md" ? markdownBlock : textBlock)
    .join("\n\n");
}

/** Nothing, where the table has no rows. */
export function section(
  heading: string,
  header: string[],
  rows: string[][],
  note?: string,
): Block[] {
  if (rows.length === 0) return [];
  return [{ heading }, { table: [header, ...rows] }, ...(note ? [{ paragraph: note }] : [])];
}
