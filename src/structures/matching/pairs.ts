// Reads the lists of pairs that users give.

import { InputError } from '../../../bindings/errors';
import { Role } from '../../../bindings/exports';
import { count, describe } from '../../base/values';

/** Names an item within its side. `1` and `'1'` are different items. */
export type ItemId = string | number;

/** A checked pair. What follows its ids depends on the list. */
export type Pair = readonly [left: ItemId, right: ItemId, rest?: unknown];

export const showPair = ([left, right]: Pair): string => `[${describe(left)}, ${describe(right)}]`;

const isId = (id: unknown): boolean => typeof id === 'string' || Number.isFinite(id);

/** `third` names what may follow the ids, if anything may. */
export function checkPairs(pairs: unknown, name: string, third?: string): readonly Pair[] {
  const expected = `${name} must be a list of [left, right${third ? `, ${third}` : ''}]`;
  if (!Array.isArray(pairs)) throw new InputError(`${expected}, not ${describe(pairs)}`);
  for (let index = 0; index < pairs.length; index++) {
    const pair: unknown = pairs[index];
    if (!Array.isArray(pair) || pair.length < 2 || pair.length > (third ? 3 : 2)) {
      const found = Array.isArray(pair) ? `has ${count(pair.length, 'element')}` : `is ${describe(pair)}`;
      throw new InputError(`${expected}, but item ${index} ${found}`);
    }
    if (isId(pair[0]) && isId(pair[1])) continue;
    throw new InputError(
      `an id must be a string or a finite number, but item ${index} of ${name} has ${describe(pair[isId(pair[0]) ? 1 : 0])}`,
    );
  }
  return pairs;
}

export function checkTruth(output: unknown): readonly Pair[] {
  const pairs = checkPairs(output, 'output', "'optional'?");
  for (const pair of pairs) {
    if (pair[2] === undefined || pair[2] === 'optional') continue;
    throw new InputError(
      `only 'optional' may follow the ids of the true pair ${showPair(pair)}, not ${describe(pair[2])}`,
    );
  }
  return pairs;
}

export const roleOf = (pair: Pair): number => (pair[2] === 'optional' ? Role.optional : Role.required);
