import { InputError } from '../../../bindings/errors';
import { count, describe, isList, MAX_VALUE, mustBeFinite } from '../../base/values';

interface Expected {
  /** What the user calls the list. */
  readonly name: string;
  /** What it has a number for, and how many of those there are if that is known. */
  readonly noun: 'node' | 'edge';
  readonly length?: number;
  /** Whether `null` may stand for an unknown number. */
  readonly mayBeNull?: boolean;
}

/** A checked copy of a user's list of numbers, with NaN for `null`. */
export function readNumbers(items: unknown, { name, noun, length, mayBeNull }: Expected): Float64Array {
  const orNull = mayBeNull ? ' or null' : '';
  if (!isList(items)) {
    throw new InputError(
      `${name} must be an array with a number${orNull} for each ${noun}, not ${describe(items)}`,
    );
  }

  if (length !== undefined && items.length !== length)
    throw new InputError(
      `the input has ${count(length, noun)} but ${name} has ${count(items.length, 'item')}`,
    );
  const numbers = new Float64Array(items.length);
  for (let i = 0; i < items.length; i++) {
    const item = items[i];
    if (typeof item === 'number' && Math.abs(item) <= MAX_VALUE) numbers[i] = item;
    else if (item === null && mayBeNull) numbers[i] = Number.NaN;
    else {
      throw new InputError(
        `item ${i} of ${name} ${mustBeFinite(item, orNull)}`,
        noun === 'node' ? { position: i } : {},
      );
    }
  }
  return numbers;
}

/** A number or `null` for each node. */
export const readNodeValues = (list: unknown, name: string, length: number): Float64Array =>
  readNumbers(list, { name, noun: 'node', length, mayBeNull: true });
