const prefix = "INV-";

export function nextNumber(issued: string[]): string {
  const last = issued.toSorted().at(-1) ?? `${prefix}0`;
  return prefix + (Number(last.slice(prefix.length)) + 1);
}
