// Tells prose from categories, ids and codes.

import { normalForm } from '../../../text/normal-form';
import { forEachToken, isUnspacedAt } from '../../../text/tokenize';

/** Only the start of so many values is looked at. */
const SAMPLE_SIZE = 1000;
const SAMPLED_UNITS = 200;
/** The mean count of words at which values are prose: more than names have, or if they recur, more than titles have. */
const LEAST_WORDS = 2.5;
const LEAST_RECURRING_WORDS = 5;
/** Values recur if there are at most so many, and half of them occur so often. */
const MOST_CATEGORIES = 200;
const LEAST_REPEATS = 3;

/** What has letters and no digit, between spaces, is one word. So are two Han characters, or three of kana or Thai. */
function countWords(text: string): number {
  let words = 0;
  for (const piece of normalForm(text.slice(0, SAMPLED_UNITS)).split(/\s+/)) {
    let unspaced = 0;
    forEachToken(piece, 'words', (start, end) => {
      if (isUnspacedAt(piece, start)) unspaced += /\p{sc=Han}/u.test(piece.slice(start, end)) ? 1 / 2 : 1 / 3;
    });
    words += Math.max(unspaced, Number(/\p{L}/u.test(piece) && !/\d/.test(piece)));
  }
  return words;
}

/** Judges a field by its distinct values, so that a common "n/a" counts once. `counts` says how often each occurs. */
export function isProse(values: readonly string[], counts: readonly number[]): boolean {
  const step = Math.ceil(values.length / SAMPLE_SIZE);
  const sample = values.filter((value, index) => index % step === 0 && value.trim() !== '');
  const meanWords = sample.reduce((sum, value) => sum + countWords(value), 0) / sample.length;
  const recurs =
    values.length <= MOST_CATEGORIES &&
    2 * counts.filter((count) => count >= LEAST_REPEATS).length >= values.length;
  return meanWords >= (recurs ? LEAST_RECURRING_WORDS : LEAST_WORDS);
}
