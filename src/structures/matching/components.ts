import { type Candidates, indicesBelow, sortBy } from '../../inference/matching/candidates';

/** The connected components of the candidates, which are matched independently of each other. */
export interface Components {
  /** The pairs, component by component. */
  readonly order: Int32Array;
  /** The component of each pair in that order, counted from 0. */
  readonly places: Int32Array;
  /** How many pairs the largest has. */
  readonly largest: number;
}

export function componentsOf({ count, ends, ids }: Candidates): Components {
  const parents = indicesBelow(ids.length);
  const rootOf = (start: number): number => {
    let item = start;
    while (parents[item] !== item) {
      parents[item] = parents[parents[item]];
      item = parents[item];
    }
    return item;
  };
  for (let pair = 0; pair < count; pair++) parents[rootOf(ends[2 * pair + 1])] = rootOf(ends[2 * pair]);
  const order = sortBy(indicesBelow(count), ids.length, (pair) => rootOf(ends[2 * pair]));
  const places = new Int32Array(count);
  let largest = Math.min(count, 1);
  for (let i = 1, start = 0; i < count; i++) {
    if (rootOf(ends[2 * order[i]]) !== rootOf(ends[2 * order[i - 1]])) start = i;
    places[i] = places[i - 1] + Number(start === i);
    largest = Math.max(largest, i + 1 - start);
  }
  return { order, places, largest };
}
