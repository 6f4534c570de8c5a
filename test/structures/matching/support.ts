import { draws, times } from '../support';

/** Every subset of the pairs in which no item occurs twice. */
export function allMatchings(pairs) {
  if (pairs.length === 0) return [[]];
  const [first, ...rest] = pairs;
  const compatible = rest.filter(([left, right]) => left !== first[0] && right !== first[1]);
  return [...allMatchings(rest), ...allMatchings(compatible).map((matched) => [first, ...matched])];
}

export const keyOf = ([left, right]) => JSON.stringify([left, right]);
export const keysOf = (pairs) => pairs.map(keyOf).sort();
export const idsOf = (pairs) => pairs.map(([left, right]) => [left, right]);

/** Some of the cells of a table, in random order, each with a third element. */
export function randomPairs({ uniform }, rows, columns, density, third) {
  return times(rows * columns, (cell) => ({ cell, rank: uniform() }))
    .filter(() => uniform() < density)
    .sort((a, b) => a.rank - b.rank)
    .map(({ cell }) => [Math.floor(cell / columns), cell % columns])
    .map(([left, right]) => [left, right, third(left, right)]);
}

/** The true pairs are those of equal ids, and the features say so most of the time. */
export function noisyExamples(seed, count, size = 3, density = 0.7) {
  const random = draws(seed);
  const around = (centre) => Math.round(16 * (centre + 2 * random.uniform() - 1)) / 16;
  return times(count, () => {
    const pairs = randomPairs(random, size, size, density, (left, right) => ({
      ...(random.uniform() < (left === right ? 0.8 : 0.2) && { a: around(1) }),
      b: around(left === right ? 0 : 0.5),
      v: [around(Number(left === right)), around(0)],
    }));
    return { input: { pairs }, output: idsOf(pairs.filter(([left, right]) => left === right)) };
  });
}
