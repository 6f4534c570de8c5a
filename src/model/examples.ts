import { InputError } from '../../bindings/errors';
import type { Example } from '../structures/types';
import { describe, isRecord } from '../structures/values';

const MAX_WEIGHT = 1e9;

export function checkIterable(items: unknown, name: string, mayBeAsync: boolean): void {
  const isObject = typeof items === 'object' && items !== null;
  if (isObject && (Symbol.iterator in items || (mayBeAsync && Symbol.asyncIterator in items))) return;
  const kinds = mayBeAsync
    ? 'an array, an iterable or an async iterable'
    : 'an array or a synchronous iterable';
  throw new InputError(`${name} must be ${kinds}, not ${describe(items)}`);
}

/** Checks what every structure's examples share. */
export function checkExample(example: unknown): Example {
  if (!isRecord(example))
    throw new InputError(`an example must be { input, output }, not ${describe(example)}`);
  for (const key of ['input', 'output']) {
    if (example[key] !== undefined) continue;
    throw new InputError(
      `the example has no ${key}; its keys are ${Object.keys(example).map(describe).join(', ') || 'none'}`,
    );
  }
  const weight = example.weight ?? 1;
  if (typeof weight !== 'number' || !(weight >= 0 && weight <= MAX_WEIGHT)) {
    throw new InputError(`weight must be a number from 0 to 1e9, not ${describe(weight)}`);
  }
  return example as unknown as Example;
}
