// Holds the examples of a source that can be read only once, for a codec that reads them twice.

import type { Pacer } from '../../base/pacer';
import { isPlainObject, isRecord } from '../../base/values';
import { withDeclaration } from '../../structures/shared/features/declared';
import type { Example } from '../../structures/types';

/** Reaches an example, its sequence, the tokens, their features, the lists in those and a bag's samples. */
const COPIED_LEVELS = 6;

/** A list up to this length, such as a token's columns, is quicker to copy than to remember. */
const SHORT_LIST = 16;

const isPrimitive = (value: unknown): boolean => typeof value !== 'object';

/** What occurs twice is copied once, so a cycle costs nothing. */
export function copyOf<T>(value: T, levels: number, isCopied = isPlainObject, copies = new Map<T, T>()): T {
  if (typeof value !== 'object' || value === null || levels === 0) return value;
  if (ArrayBuffer.isView(value))
    return 'length' in value ? (Uint8Array.prototype.slice.call(value) as T) : value;
  if (Array.isArray(value) && value.length <= SHORT_LIST && value.every(isPrimitive))
    return value.slice() as T;
  if (copies.has(value) || !(Array.isArray(value) || isCopied(value))) return copies.get(value) ?? value;
  const copy = (Array.isArray(value) ? [...value] : { ...withDeclaration(value) }) as Record<string, T>;
  copies.set(value, copy as T);
  const copyAt = (key: string | number): void => {
    if (!isPrimitive(copy[key])) copy[key] = copyOf(copy[key], levels - 1, isCopied, copies);
  };
  if (Array.isArray(value)) for (let at = 0; at < value.length; at++) copyAt(at);
  else Object.keys(copy).forEach(copyAt);
  return copy as T;
}

/** A source may fill the same example or lists anew for each turn, so what is kept of it is a copy. */
export async function keepAll(
  source: Iterable<Example> | AsyncIterable<Example>,
  pacer: Pacer,
): Promise<readonly Example[]> {
  if (Array.isArray(source)) return source;
  const kept: Example[] = [];
  await pacer.forEach(source, (example: Example) => {
    kept.push(
      isRecord(example)
        ? { ...example, ...copyOf({ input: example.input, output: example.output }, COPIED_LEVELS) }
        : example,
    );
  });
  return kept;
}
