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

/** A few letters could be found in any file. */
export const quoteSchema = z
  .string()
  .refine((quote) => squashed(quote).length >= 12, "A quote needs at least 12 characters");

/** Where the quote stands word for word. Only spacing and line breaks may differ. */
export function cite(quote: string, sources: Source[]): Citation | undefined {
  if (!quoteSchema.safeParse(quote).success) return undefined;
  const wanted = squashed(quote);
  for (const { file, text } of sources) {
    let offset = squashed(text).indexOf(wanted);
    if (offset < 0) continue;
    const index = text.split("\n").findIndex((line) => {
      if (line.trim()) offset -= squashed(line).length + 1;
      return offset < 0;
    });
    return { quote: wanted, file, line: index + 1 };
  }
  return undefined;
}
