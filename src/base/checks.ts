// Checks of the shape of what users pass in.

import { InputError, optionError, type Place } from '../../bindings/errors';
import { suggest } from './option-specs';
import { count, describe, isList, isRecord } from './values';

export const mustBe = (name: string, what: string, value: unknown, place?: Place): InputError =>
  new InputError(`${name} must be ${what}, not ${describe(value)}`, place);

export const isWithin = (value: unknown, least: number, most: number): value is number =>
  Number.isInteger(value) && (value as number) >= least && (value as number) <= most;

export function checkKeys(given: unknown, keys: readonly string[], name: string): Record<string, unknown> {
  if (!isRecord(given))
    throw optionError(`${name} must be an object { ${keys.join(', ')} }, not ${describe(given)}`);
  const stranger = Object.keys(given).find((key) => given[key] !== undefined && !keys.includes(key));
  if (stranger === undefined) return given;
  throw optionError(`unknown key '${stranger}' in ${name}; ${suggest(stranger, keys)}`);
}

/** An array or a typed array. */
export function checkList(list: unknown, name: string, what = 'a list'): ArrayLike<unknown> {
  if (isList(list)) return list;
  throw mustBe(name, what, list);
}

/** Throws unless `name` has an `item` for each `noun` of the input. */
export function requireOneEach(
  found: number,
  name: string,
  length: number,
  noun: string,
  item = 'item',
): void {
  if (found !== length)
    throw new InputError(`the input has ${count(length, noun)} but ${name} has ${count(found, item)}`);
}

/** What is wrong with a value that should be a short array of `noun`s. */
export const describeTuple = (value: unknown, noun: string): string =>
  Array.isArray(value) ? `has ${count(value.length, noun)}` : `is ${describe(value)}`;
