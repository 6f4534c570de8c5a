import { InputError } from '../../../bindings/errors';
import { describe } from '../../base/values';
import type { Example } from '../../structures/types';
import type { Entry } from '../format';

/** What a public reader returns. Each iteration reads afresh, since a spent generator would look empty. */
export function examplesOf<E extends Example>(text: unknown, read: () => Iterable<Entry<E>>): Iterable<E> {
  if (typeof text !== 'string') {
    throw new InputError(`the text must be a string, not ${describe(text)}; decode bytes with TextDecoder`);
  }
  return {
    *[Symbol.iterator](): Generator<E> {
      for (const { example } of read()) yield example;
    },
  };
}
