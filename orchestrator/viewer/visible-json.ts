const controlPictures = 0x2400;
const unprintable = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

function symbolFor(character: string): string {
  const code = character.charCodeAt(0);
  return code < 0x20 ? String.fromCharCode(controlPictures + code) : "\ufffd";
}

/**
 * All data reaches the browser through this. A control character becomes its symbol, so that none
 * hides or reorders text, and no `<` is left to close the element that holds the JSON.
 */
export function visibleJson(value: unknown): string {
  const visible = (_key: string, item: unknown) =>
    typeof item === "string" ? item.replace(unprintable, symbolFor) : item;
  return JSON.stringify(value, visible).replaceAll("<", "\\u003c");
}
