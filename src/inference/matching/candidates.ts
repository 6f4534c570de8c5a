import { InputError, LimitError } from '../../../bindings/errors';
import { checkKeys } from '../../base/checks';
import { describe, isRecord } from '../../base/values';
import { checkPairs, type ItemId, type Pair, showPair } from './pairs';

const MAX_PAIRS = 10_000_000;

export function checkPairCount(pairCount: number): void {
  if (pairCount <= MAX_PAIRS) return;
  throw new LimitError(
    `one input may have 10,000,000 candidate pairs, not ${pairCount.toLocaleString('en-US')}; propose fewer for each item`,
  );
}

/** The checked pairs of an input. `third` names what follows the ids. */
export function pairsOf(input: unknown, third: string): readonly Pair[] {
  if (!isRecord(input) || input.pairs === undefined) {
    const found = isRecord(input) ? 'an object without pairs' : describe(input);
    throw new InputError(`input must be { pairs: [[left, right, ${third}], …] }, not ${found}`);
  }
  if (Array.isArray(input.pairs)) checkPairCount(input.pairs.length);
  return checkPairs(input.pairs, 'pairs', third);
}

/** A stable counting sort of indices, by keys below `keyCount`. */
function sortBy(indices: Int32Array, keyCount: number, keyOf: (index: number) => number): Int32Array {
  const starts = new Int32Array(keyCount + 1);
  for (let i = 0; i < indices.length; i++) starts[keyOf(indices[i]) + 1]++;
  for (let key = 0; key < keyCount; key++) starts[key + 1] += starts[key];
  const sorted = new Int32Array(indices.length);
  for (let i = 0; i < indices.length; i++) sorted[starts[keyOf(indices[i])]++] = indices[i];
  return sorted;
}

function indicesBelow(length: number): Int32Array {
  const indices = new Int32Array(length);
  for (let i = 0; i < length; i++) indices[i] = i;
  return indices;
}

/** The candidate pairs of one input, with their items numbered as the core wants them: the left ones first. */
export class Candidates {
  /** The left item of pair p at 2p, and the right one at 2p + 1. */
  readonly ends: Int32Array;
  readonly leftCount: number;
  /** The id of each item. */
  readonly ids: ItemId[] = [];
  readonly #numbers = [new Map<ItemId, number>(), new Map<ItemId, number>()];
  /** The pairs in order of their items. */
  readonly #sorted: Int32Array;

  /** `idAt` gives the id of a pair's left (0) or right (1) item. */
  constructor(
    readonly count: number,
    idAt: (pair: number, side: number) => ItemId,
  ) {
    const ends = new Int32Array(2 * count);
    for (const [side, numbers] of this.#numbers.entries()) {
      for (let pair = 0; pair < count; pair++) {
        const id = idAt(pair, side);
        let item = numbers.get(id);
        if (item === undefined) {
          item = this.ids.push(id) - 1;
          numbers.set(id, item);
        }
        ends[2 * pair + side] = item;
      }
    }
    this.ends = ends;
    this.leftCount = this.#numbers[0].size;
    const byRight = sortBy(indicesBelow(count), this.ids.length, (pair) => ends[2 * pair + 1]);
    this.#sorted = sortBy(byRight, this.leftCount, (pair) => ends[2 * pair]);
    this.#refuseRepeats();
  }

  static of(pairs: readonly Pair[]): Candidates {
    return new Candidates(pairs.length, (pair, side) => pairs[pair][side] as ItemId);
  }

  idsOf(pair: number): [left: ItemId, right: ItemId] {
    return [this.ids[this.ends[2 * pair]], this.ids[this.ends[2 * pair + 1]]];
  }

  /** The index of a pair, or −1. */
  find(pair: Pair): number {
    const left = this.#numbers[0].get(pair[0]);
    const right = this.#numbers[1].get(pair[1]);
    if (left === undefined || right === undefined) return -1;
    for (let low = 0, high = this.count; low < high; ) {
      const middle = (low + high) >>> 1;
      const found = this.#sorted[middle];
      const order = this.ends[2 * found] - left || this.ends[2 * found + 1] - right;
      if (order === 0) return found;
      if (order < 0) low = middle + 1;
      else high = middle;
    }
    return -1;
  }

  /** Says that a pair is not a candidate, and points to one that it may have been meant for. */
  describeAbsent(pair: Pair): string {
    const spellings = (id: ItemId): ItemId[] => [id, typeof id === 'string' ? Number(id) : String(id)];
    const alike = spellings(pair[0])
      .flatMap((left) => spellings(pair[1]).map((right): Pair => [left, right]))
      .find((other) => this.find(other) >= 0);
    const absent = `${showPair(pair)} is not a candidate`;
    if (alike) return `${absent}, though ${showPair(alike)} is (a number and a string are different ids)`;
    const swapped: Pair = [pair[1], pair[0]];
    return this.find(swapped) < 0 ? absent : `${absent}, though ${showPair(swapped)} is (left comes first)`;
  }

  /** The first two of these pairs that share an item, as a message shows them. */
  findClash(pairs: Iterable<number>): string | undefined {
    const holders = new Map<number, number>();
    for (const pair of pairs) {
      for (const item of [this.ends[2 * pair], this.ends[2 * pair + 1]]) {
        const holder = holders.get(item) ?? pair;
        if (holder !== pair) return `${showPair(this.idsOf(holder))} and ${showPair(this.idsOf(pair))}`;
        holders.set(item, pair);
      }
    }
    return undefined;
  }

  /** The pairs that must be matched, and those that must not. */
  readConstraints(constraints: unknown): { pinned: number[]; forbidden: number[] } {
    const given = checkKeys(constraints, ['allowed', 'required', 'forbidden'], 'the constraints');
    const pinned = ['allowed', 'required'].flatMap((name) =>
      checkPairs(given[name] ?? [], name).map((pair) => {
        const index = this.find(pair);
        if (index < 0) throw new InputError(`the ${name} pair ${this.describeAbsent(pair)}`);
        return index;
      }),
    );
    const name = given.required ? 'required' : 'allowed';
    const clash = this.findClash(pinned);
    if (clash !== undefined) {
      throw new InputError(
        `every pair in ${name} must be matched, but ${clash} share an item; to rule pairs out, use forbidden`,
      );
    }
    const forbidden = checkPairs(given.forbidden ?? [], 'forbidden')
      .map((pair) => this.find(pair))
      .filter((index) => index >= 0);
    const isPinned = new Set(pinned);
    const both = forbidden.find((index) => isPinned.has(index));
    if (both === undefined) return { pinned, forbidden };
    throw new InputError(`the pair ${showPair(this.idsOf(both))} is both ${name} and forbidden`);
  }

  /** The matching that the core encoded as the pair of each left item, or −1. */
  decode(encoded: Int32Array): [left: ItemId, right: ItemId][] {
    const matched: [ItemId, ItemId][] = [];
    for (const pair of encoded) if (pair >= 0) matched.push(this.idsOf(pair));
    return matched;
  }

  /** At least the log of the number of matchings: the choices of one side's items, were they all free. */
  logCountBound(): number {
    const degrees = new Int32Array(this.ids.length);
    for (const item of this.ends) degrees[item]++;
    const logChoices = (side: Int32Array): number =>
      side.reduce((sum, degree) => sum + Math.log1p(degree), 0);
    return Math.min(
      logChoices(degrees.subarray(0, this.leftCount)),
      logChoices(degrees.subarray(this.leftCount)),
    );
  }

  #refuseRepeats(): void {
    const { ends } = this;
    for (let i = 1; i < this.count; i++) {
      const first = this.#sorted[i - 1];
      const position = this.#sorted[i];
      if (ends[2 * first] !== ends[2 * position] || ends[2 * first + 1] !== ends[2 * position + 1]) continue;
      throw new InputError(
        `the candidate ${showPair(this.idsOf(first))} is also at position ${first}; list each pair once`,
        { position },
      );
    }
  }
}
