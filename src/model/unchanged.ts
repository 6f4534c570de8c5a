// Tells whether plain data, which its owner may change, is still as it was.

import { isList } from '../base/values';

/** Deeper than features may nest, so the data probably holds a cycle. */
const MAX_DEPTH = 40;

const CANNOT = Symbol('cannot be copied');

/** An object's keys, each followed by the copy of its value. */
class Entries {
  constructor(
    readonly items: readonly unknown[],
    readonly prototype: unknown,
  ) {}
}

function copyOf(value: unknown, depth: number, copies: Map<object, unknown>): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (copies.has(value)) return copies.get(value);
  const prototype: unknown = Object.getPrototypeOf(value);
  const isPlain = prototype === null || Object.getPrototypeOf(prototype) === null;
  if (depth === MAX_DEPTH || !(isPlain || isList(value))) return CANNOT;
  const items: unknown[] = [];
  for (const item of isList(value) ? Array.from(value) : Object.entries(value).flat()) {
    items.push(copyOf(item, depth + 1, copies));
    if (items.at(-1) === CANNOT) return CANNOT;
  }
  const isFixed =
    Object.isFrozen(value) &&
    Object.values(Object.getOwnPropertyDescriptors(value)).every(
      (own) => 'value' in own && (copies.get(own.value) ?? own.value) === own.value,
    );
  // What is frozen throughout is its own copy, so it is told at once.
  const copy = isFixed ? value : isPlain ? new Entries(items, prototype) : items;
  copies.set(value, copy);
  return copy;
}

function isSame(value: unknown, copy: unknown): boolean {
  if (typeof value !== 'object' || value === null) return Object.is(value, copy);
  if (Array.isArray(copy)) {
    if (!isList(value) || value.length !== copy.length) return false;
    for (let i = 0; i < copy.length; i++)
      if (value[i] !== copy[i] && !isSame(value[i], copy[i])) return false;
    return true;
  }
  if (!(copy instanceof Entries)) return false;
  const { items, prototype } = copy;
  if (Object.getPrototypeOf(value) !== prototype) return false;
  let at = 0;
  for (const key in value) {
    const item = (value as Record<string, unknown>)[key];
    if (key !== items[at] || (item !== items[at + 1] && !isSame(item, items[at + 1]))) return false;
    at += 2;
  }
  return at === items.length;
}

/** A test of whether a value equals what this one is now. Objects of a class may hide their state, so they never do. */
export function snapshotOf(value: unknown): (other: unknown) => boolean {
  const copy = copyOf(value, 0, new Map());
  return (other) => isSame(other, copy);
}
