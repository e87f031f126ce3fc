/** Takes text in pieces and gives whole lines. One past `limit` is dropped, and never held. */
export function lineReader(limit: number, onLine: (line: string) => void, onDropped: () => void) {
  let held: string | undefined = "";
  return (text: string): void => {
    const pieces = text.split("\n");
    for (const [index, piece] of pieces.entries()) {
      if (held !== undefined && held.length + piece.length > limit) {
        held = undefined;
        onDropped();
      }
      if (held !== undefined) held += piece;
      if (index === pieces.length - 1) return;
      if (held) onLine(held);
      held = "";
    }
  };
}

/** Undefined when the line is not JSON. */
export function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

const jsonLimits = { levels: 200, values: 2_000_000 };

/** Where the string that opens at `start` closes. */
function endOfString(line: string, start: number): number {
  let index = start + 1;
  while (index < line.length && line[index] !== '"') index += line[index] === "\\" ? 2 : 1;
  return index;
}

/**
 * As `parseLine`, and undefined too past `jsonLimits`. `JSON.parse` has no limits: it takes 30
 * times a line's size in memory, and gives values so deep that `JSON.stringify` throws.
 */
export function parseBoundedLine(line: string): unknown {
  let [levels, values] = [0, 0];
  for (let index = 0; index < line.length; index++) {
    const mark = line[index];
    if (mark === '"') index = endOfString(line, index);
    else if (mark === "[" || mark === "{") [levels, values] = [levels + 1, values + 1];
    else if (mark === "]" || mark === "}") levels--;
    else if (mark === ",") values++;
    if (levels > jsonLimits.levels || values > jsonLimits.values) return undefined;
  }
  return parseLine(line);
}
