import { type StructuredPatchHunk, structuredPatch } from "diff";

/** Beyond this many changed lines a diff takes seconds, so the file is shown as rewritten. */
const maxEditLength = 2000;

/** The hunks of a unified diff. */
export function lineDiff(before: string, after: string): string {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength });
  return (patch?.hunks ?? [rewrite(before, after)])
    .map(({ oldStart, oldLines, newStart, newLines, lines }) => {
      return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join("\n")}\n`;
    })
    .join("");
}

/** An empty range names the line before it. */
const range = (start: number, lines: number) => `${lines === 0 ? start - 1 : start},${lines}`;

function rewrite(before: string, after: string): StructuredPatchHunk {
  const [oldLines = [], newLines = []] = [before, after].map(
    (text) => text.match(/[^\n]*\n|[^\n]+/g) ?? [],
  );
  const marked = (sign: string) => (line: string) =>
    sign + (line.endsWith("\n") ? line.slice(0, -1) : `${line}\n\\ No newline at end of file`);
  return {
    oldStart: 1,
    oldLines: oldLines.length,
    newStart: 1,
    newLines: newLines.length,
    lines: [...oldLines.map(marked("-")), ...newLines.map(marked("+"))],
  };
}
