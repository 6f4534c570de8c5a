// What the schema of a tagger or an extractor remembers of its training text.

import { isRecord } from '../../base/values';
import type { LetterCase } from '../../text/letter-case';
import type { KnownPunctuation } from '../../text/punctuation';
import type { Schema } from '../contract';

export interface TaggerDetails {
  /** Without it, words are read in the case that they have. */
  readonly letterCase?: LetterCase;
  /** Without it, any token may be part of a field. */
  readonly punctuation?: KnownPunctuation;
}

export const detailsOf = (schema: Schema | null): TaggerDetails => schema?.details ?? {};

export const sectionsOf = (schema: Schema): string[] =>
  detailsOf(schema).letterCase === 'caseless' ? ['commonWords'] : [];

const hasOnly = (given: unknown, keys: readonly string[], isSound: (value: unknown) => boolean): boolean =>
  isRecord(given) && Object.keys(given).length === keys.length && keys.every((key) => isSound(given[key]));

const isString = (value: unknown): boolean => typeof value === 'string';

export function checkDetails({ details }: Schema): void {
  const { letterCase, punctuation, ...rest } = details ?? {};
  if (Object.keys(rest).length > 0) throw new Error('its schema has unknown details');
  if (letterCase !== undefined && letterCase !== 'ignored' && letterCase !== 'caseless')
    throw new Error('its way to read letter case is ill-formed');
  if (punctuation !== undefined && !hasOnly(punctuation, ['inFields', 'atEdges'], isString))
    throw new Error('its punctuation is ill-formed');
}
