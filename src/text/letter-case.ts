// How a model reads letter case. Saved models rely on all of this.

import { lowerCase, normalForm, tester } from './normal-form';

/**
 * `'ignored'`: training had one case, so all words are read in lower case. `'caseless'`: the model has caseless
 * weights too, and the section `commonWords` with the words that training had in lower case.
 */
export type LetterCase = 'ignored' | 'caseless';

export const hasCapital = tester(String.raw`\p{Changes_When_Lowercased}`, /[A-Z]/);
/** People keep `ß` among capitals. */
export const hasSmallLetter = tester(String.raw`(?!\xdf)\p{Changes_When_Uppercased}`, /[a-z]/);

/** Headlines leave shorter words in lower case. */
const isLongWord = tester(String.raw`^\p{L}{4}`, /^[a-z]{4}/i);
const LEAST_HEADLINE_WORDS = 3;

/** Says which inputs are for the caseless weights, and spells words for them. */
export class Caseless {
  constructor(private readonly isCommon: (lower: string) => boolean) {}

  /** Whether the case of these words tells nothing: they have one case, or are a headline. */
  lacksContrast(words: readonly string[]): boolean {
    const hasSmall = words.some(hasSmallLetter);
    if (hasSmall !== words.some(hasCapital)) return true;
    return hasSmall && this.#isHeadline(words);
  }

  /** A common word in lower case, and any other in capitals, which thus stand for "may be a name". */
  spell(word: string): string {
    const lower = lowerCase(word);
    return this.isCommon(lower) ? lower : lower.toUpperCase();
  }

  /** Every long word has a capital, though half of them are common. A list of names is no headline. */
  #isHeadline(words: readonly string[]): boolean {
    const long: string[] = [];
    for (const given of words) {
      const word = normalForm(given);
      if (!isLongWord(word)) continue;
      if (!hasCapital(word)) return false;
      long.push(word);
    }
    const common = long.filter((word) => this.isCommon(lowerCase(word)));
    return long.length >= LEAST_HEADLINE_WORDS && 2 * common.length >= long.length;
  }
}
