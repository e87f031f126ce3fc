import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { packageRoot } from "../../orchestrator/package-root.ts";

interface Example {
  page: string;
  language: string;
  /** What follows the language on the fence: the file that it shows, or `not-run`. */
  label: string;
  text: string;
}

export const filesIn = (folder: string): string[] =>
  readdirSync(join(packageRoot, folder)).map((name) => `${folder}/${name}`);

export const pages = ["README.md", ...filesIn("docs").filter((path) => path.endsWith(".md"))];

export const textOf = (path: string): string => readFileSync(join(packageRoot, path), "utf8");

/** A page's code blocks in order, and its code spans, whose language is `inline`. */
export function examplesOf(page: string): Example[] {
  const examples: Example[] = [];
  marked.walkTokens(marked.lexer(textOf(page)), (token) => {
    if (token.type !== "code" && token.type !== "codespan") return;
    const fence = token.type === "code" ? (token.lang ?? "") : "inline";
    const [language = "", label = ""] = fence.split(" ");
    examples.push({ page, language, label, text: token.text });
  });
  return examples;
}
