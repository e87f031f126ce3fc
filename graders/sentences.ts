const fence = /^\s*(```|~~~)/;
const blockStart = /^\s*(?:(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s)?|#+\s)/;
const abbreviation = /\b(e\.g|i\.e|vs|cf|Mrs?|Ms|Dr|etc(?=\.\)? [a-z]))\./g;
// `Intl.Segmenter` does not break before a lower-case word, which agents' sentences often start with.
const sentenceEnd = /[.!?]["')\]*_]{0,4}\s|[。！？]/u;

/** Paragraphs, headings and list items each end a sentence. Fenced code holds none. */
export function countSentences(markdown: string): number {
  let inFence = false;
  const prose = markdown.split(/\r?\n/).map((line) => {
    if (fence.test(line)) inFence = !inFence;
    if (inFence || fence.test(line) || !line.trim()) return ". ";
    return line.replace(blockStart, ". ") + (line.startsWith("#") ? ". " : "");
  });
  return prose
    .join("\n")
    .replace(/`[^`\n]*`/g, "code")
    .replace(abbreviation, "$1")
    .split(sentenceEnd)
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence)).length;
}
