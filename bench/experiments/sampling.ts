import { createHash } from 'node:crypto';

export interface Split<Item> {
  training: Item[];
  test: Item[];
}

export const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

/** Uniform in [0, 1), and the same for the same seed. */
export function randomNumbers(count: number, seed: number | string): number[] {
  const bytes = createHash('shake256', { outputLength: 4 * count })
    .update(String(seed))
    .digest();
  return range(count).map((index) => bytes.readUInt32LE(4 * index) / 2 ** 32);
}

export function shuffled<Item>(items: readonly Item[], seed: number): Item[] {
  return randomNumbers(items.length, seed)
    .map((rank, index) => ({ item: items[index], rank }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/** Item `i` is held out in fold `i mod count`. */
export function holdOut<Item>(items: readonly Item[], fold: number, count: number): Split<Item> {
  return {
    training: items.filter((_, index) => index % count !== fold),
    test: items.filter((_, index) => index % count === fold),
  };
}

/** `map` that waits for each result before it starts on the next. */
export async function inTurn<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) results.push(await work(item));
  return results;
}
