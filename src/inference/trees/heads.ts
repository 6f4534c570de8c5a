// Checks the length of a sentence, and the heads that users allow its words.

import { InputError, LimitError } from '../../../bindings/errors';
import { isWithin, mustBe, requireOneEach } from '../../base/checks';
import { count, describe } from '../../base/values';
import type { Choices } from '../shared/choices';

/** A head, one of several heads, or `null` for any. */
export type HeadChoice = number | readonly number[] | null;

/** What a dependency tree must obey. */
export interface TreeConstraints {
  /** A choice of head for each word. */
  readonly allowed?: readonly HeadChoice[];
}

/** Memory grows with the square of this, and some inference with the cube. */
const MAX_WORDS = 1000;

/** `opening` gives the first words, by which a user can find the sentence. */
export function checkLength(length: number, opening?: () => string): void {
  if (length <= MAX_WORDS) return;
  const sentence = opening ? `the sentence that starts ${describe(opening())}` : 'a sentence';
  throw new LimitError(
    `${sentence} has ${length} words and the limit is ${MAX_WORDS}; split the text into sentences`,
  );
}

/** Explains the core's refusal of a long n-best list. */
export function refuseRanking(_reason: number, _example: number, most: number): never {
  throw new LimitError(`at most ${count(most, 'tree')} can be ranked for a sentence of this length`);
}

export function checkHead(head: unknown, position: number, length: number): number {
  if (isWithin(head, 0, length)) return head;
  throw mustBe('a head', `0 for the root or a word from 1 to ${length}`, head, { position });
}

export function checkWordList(list: unknown, name: string, length: number): readonly unknown[] {
  if (!Array.isArray(list)) throw mustBe(name, 'an array with an item for each word', list);
  requireOneEach(list.length, name, length, 'word');
  return list;
}

/** A list of one head gives that head. */
export function checkHeadChoice(choice: unknown, position: number, length: number): HeadChoice {
  if (choice === null) return null;
  if (!Array.isArray(choice)) return checkHead(choice, position, length);
  const heads = [...new Set(Array.from(choice, (head) => checkHead(head, position, length)))];
  if (heads.length > 0) return heads.length === 1 ? heads[0] : heads;
  throw new InputError('an empty list allows no head at all; null allows every head', { position });
}

/** Reads a head, several heads or `null` for each word. Without the list, every head is allowed. */
export function readHeadChoices(choices: unknown, length: number, name: string): Choices {
  if (choices === undefined || choices === null) return [];
  return checkWordList(choices, name, length).flatMap((choice, position): Choices => {
    if (choice === null || choice === undefined) return [];
    return [[position, [checkHeadChoice(choice, position, length) as number | number[]].flat()]];
  });
}
