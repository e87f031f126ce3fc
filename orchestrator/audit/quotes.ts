import * as z from "zod";

/** One text of an arm's guidance. */
export interface Source {
  file: string;
  text: string;
}

export interface Citation {
  quote: string;
  file: string;
  line: number;
}

function squashed(text: string): string {
  return text.trim().replace(/\s+/g, " ");
}

/** Editors and models change these without changing a word. */
function comparable(text: string): string {
  return squashed(text.normalize("NFKC"))
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐–—]/g, "-");
}

/** A few letters could be found in any file. */
export const quoteSchema = z
  .string()
  .refine((quote) => squashed(quote).length >= 12, "A quote needs at least 12 characters");

/** Where the quote stands word for word. Only spacing and typography may differ. */
export function cite(quote: string, sources: Source[]): Citation | undefined {
  if (!quoteSchema.safeParse(quote).success) return undefined;
  const wanted = comparable(quote);
  for (const { file, text } of sources) {
    let offset = comparable(text).indexOf(wanted);
    if (offset < 0) continue;
    const index = text.split("\n").findIndex((line) => {
      if (line.trim()) offset -= comparable(line).length + 1;
      return offset < 0;
    });
    return { quote: squashed(quote), file, line: index + 1 };
  }
  return undefined;
}
