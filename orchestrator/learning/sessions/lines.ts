import { createReadStream } from "node:fs";

/** A line can hold pasted images. */
const longestLine = 128 * 1024 ** 2;

export interface Line {
  number: number;
  /** Empty if it is longer than `longestLine`. */
  text: string;
  tooLong: boolean;
  /** False for a last line with no line feed, which its writer may not have finished. */
  ended: boolean;
}

/** Only a line feed ends a line, so the numbers are those that an editor or `sed` gives. */
export async function* linesOf(file: string): AsyncGenerator<Line> {
  let [number, held, length] = [0, [] as string[], 0];
  const take = (ended: boolean): Line => {
    const tooLong = length > longestLine;
    const text = tooLong ? "" : held.join("").trim();
    [held, length] = [[], 0];
    return { number: ++number, text, tooLong, ended };
  };
  for await (const chunk of createReadStream(file, { encoding: "utf8" })) {
    for (const [place, piece] of String(chunk).split("\n").entries()) {
      if (place > 0) yield take(true);
      length += piece.length;
      if (length <= longestLine) held.push(piece);
    }
  }
  if (length > 0) yield take(false);
}
