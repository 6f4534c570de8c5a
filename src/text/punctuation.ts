// Which punctuation may be part of a field. Saved models rely on all of this.

import { lazyPattern } from '../base/lazy-pattern';
import { BEYOND_ASCII, normalForm, tester } from './normal-form';

/** Sorts of punctuation that training had, each as one character. */
export interface KnownPunctuation {
  readonly inFields: string;
  /** As the first or last token of a field or of an input. */
  readonly atEdges: string;
}

const isPunctuation = tester(String.raw`^[\p{P}\p{S}][\p{P}\p{S}\p{M}]*$`, /^[!-/:-@[-`{-~]+$/);

/** Marks that do the same job count as the first of their sort. */
const SORTS: readonly (readonly [string, () => RegExp])[] = [
  ["'", lazyPattern('[`´‘’]', 'gu')],
  ['"', lazyPattern(String.raw`[\p{Pi}\p{Pf}\u201e]`, 'gu')],
  ['(', lazyPattern(String.raw`[\p{Ps}\p{Pe}]`, 'gu')],
  ['-', lazyPattern(String.raw`\p{Pd}`, 'gu')],
  ['$', lazyPattern(String.raw`\p{Sc}`, 'gu')],
  ['☺', lazyPattern(String.raw`[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}]`, 'gu')],
  ['', lazyPattern(String.raw`\p{M}`, 'gu')],
];

const NONE: readonly string[] = [];
const beginsWord = tester(String.raw`^(?!\p{DI})[\p{L}\p{N}]`, /^[a-z\d]/i);

/** For each UTF-16 unit that has begun a token: 1 if it begins words, and 2 if not. */
const starts = new Uint8Array(0x10000);
const sortsOfUnits = new Map<number, readonly string[]>();

function findSorts(token: string): readonly string[] {
  const text = normalForm(token);
  if (!isPunctuation(text)) return NONE;
  if (!BEYOND_ASCII.test(text)) return [...text.replaceAll('`', "'").replace(/[)[\]{}]/g, '(')];
  return [...SORTS.reduce((marks, [sort, pattern]) => marks.replace(pattern(), () => sort), text)];
}

/** The sort of each mark in a token of punctuation or symbols. Any other token has none. */
export function sortsOf(token: string): readonly string[] {
  if (token === '') return NONE;
  const unit = token.charCodeAt(0);
  starts[unit] ||= beginsWord(token.charAt(0)) ? 1 : 2;
  if (starts[unit] === 1) return NONE;
  if (token.length > 1) return findSorts(token);
  let sorts = sortsOfUnits.get(unit);
  if (sorts === undefined) {
    sorts = findSorts(token);
    sortsOfUnits.set(unit, sorts);
  }
  return sorts;
}

export function isUnknownMark(token: string, known: string): boolean {
  const sorts = sortsOf(token);
  for (let i = 0; i < sorts.length; i++) if (!known.includes(sorts[i])) return true;
  return false;
}

/** The range of tokens that is left without the opening and closing marks that training had at no edge. */
export function innerRange(
  length: number,
  wordAt: (position: number) => string,
  { atEdges }: KnownPunctuation,
): { start: number; end: number } {
  let start = 0;
  let end = length;
  while (start < end && isUnknownMark(wordAt(end - 1), atEdges)) end--;
  while (start < end && isUnknownMark(wordAt(start), atEdges)) start++;
  return { start, end };
}
