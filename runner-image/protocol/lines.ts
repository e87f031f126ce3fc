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
