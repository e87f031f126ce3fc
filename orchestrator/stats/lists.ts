export type Group<Item> = [Item, ...Item[]];

/** `Map.groupBy`, which Node 20 lacks. Groups are in order of first appearance. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, Group<Item>> {
  const groups = new Map<Key, Group<Item>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function groups<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Group<Item>[] {
  return [...groupBy(items, keyOf).values()];
}

export function distinct<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

export function sumOf<Item>(items: readonly Item[], value: (item: Item) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

export function meanOf<Item>(items: readonly Item[], value: (item: Item) => number): number {
  return sumOf(items, value) / items.length;
}

export function countOf<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  return sumOf(items, (item) => Number(test(item)));
}
