/** A shorter key is a placeholder such as `none`, and removing it would damage answers. */
const shortestSecret = 8;

export function redact(text: string, key: string): string {
  return key.length < shortestSecret ? text : text.replaceAll(key, "[key]");
}

/** Redacts a stream. It holds back only the end of a chunk that could be the start of the key. */
export function streamRedactor(key: string): { push(chunk: string): string; end(): string } {
  let held = "";
  return {
    push(chunk) {
      const text = redact(held + chunk, key);
      let start = Math.max(0, text.length - key.length + 1);
      while (
        start < text.length &&
        !(text[start] === key[0] && key.startsWith(text.slice(start)))
      ) {
        start++;
      }
      held = text.slice(start);
      return text.slice(0, start);
    },
    end: () => held,
  };
}
