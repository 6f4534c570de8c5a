// Saved models name this normal form, so what these functions return can never change.

import { lazyPattern } from '../base/lazy-pattern';

export const BEYOND_ASCII = /[^\0-\x7f]/;

/** Tests for a pattern with Unicode properties. ASCII text gets `ascii`, which says the same and is far quicker to build. */
export function tester(source: string, ascii: RegExp): (text: string) => boolean {
  const pattern = lazyPattern(source);
  return (text) => (BEYOND_ASCII.test(text) ? pattern() : ascii).test(text);
}

/** Direction marks, joiners, soft hyphens, variation selectors and the like. The tags that spell a flag do show. */
const INVISIBLE = lazyPattern(
  String.raw`(\u{1f3f4}[\u{e0020}-\u{e007f}]+)|\p{Default_Ignorable_Code_Point}`,
  'gu',
);

/** Other codes for the same glyphs: spaces, the micro sign, digraphs, Kangxi radicals, ligatures and Arabic forms. */
const TWINS = lazyPattern(
  String.raw`[\p{Zs}\xb5\u0132\u0133\u2026\u2f00-\u2fd5\ufb00-\ufdef\ufe70-\ufefc](?<! )`,
  'gu',
);

const HYPHENS = /[\u2010\u2011]/g;

/** The dot that `İ` leaves on `i`, and the accent that Greek drops in capitals. */
const LOST_IN_CAPITALS = lazyPattern(String.raw`(?<=i)\u0307+|(?<=\p{sc=Greek}\u0308?)\u0301`, 'gu');

/** One spelling for all texts that look the same: composed (NFC), with plain spaces and nothing invisible. */
export function normalForm(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text;
  return text
    .replace(INVISIBLE(), '$1')
    .replace(TWINS(), (twin) => twin.normalize('NFKC'))
    .replace(HYPHENS, '-')
    .normalize('NFC');
}

/**
 * One lower-case spelling for a text in normal form and its capitals, in any language. So `İ`, `I` and `ı` give `i`,
 * `ß` gives `ss`, and `ς` gives `σ`.
 */
export function lowerCase(text: string): string {
  const lower = text.toLowerCase();
  if (!BEYOND_ASCII.test(lower)) return lower;
  return lower
    .toUpperCase()
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .normalize('NFD')
    .replace(LOST_IN_CAPITALS(), '')
    .normalize('NFC');
}
