import { hasCapital, hasSmallLetter } from './letter-case';
import { lowerCase, normalForm } from './normal-form';

/** A case that no larger share of the inputs has is a slip, and not worth a second set of weights. */
const SLIP_SHARE = 0.01;

/** A word that was seen once stands in for the words that prediction has never seen. */
const LEAST_COUNT = 2;

/** Sees the words of each training input, in order to say how the model is to read letter case. */
export class CaseSurvey {
  readonly #inputs = { all: 0, withCapitals: 0, withSmall: 0, withBoth: 0 };
  readonly #words = new Map<
    string,
    { count: number; readonly hasCapital: boolean; readonly hasSmall: boolean }
  >();

  add(words: readonly string[]): void {
    let [hasCapitals, hasSmall] = [false, false];
    for (const word of words) {
      let seen = this.#words.get(word);
      if (seen === undefined) {
        seen = { count: 0, hasCapital: hasCapital(word), hasSmall: hasSmallLetter(word) };
        this.#words.set(word, seen);
      }
      seen.count++;
      hasCapitals ||= seen.hasCapital;
      hasSmall ||= seen.hasSmall;
    }
    this.#inputs.all++;
    this.#inputs.withCapitals += Number(hasCapitals);
    this.#inputs.withSmall += Number(hasSmall);
    this.#inputs.withBoth += Number(hasCapitals && hasSmall);
  }

  /** With caseless weights, the common words. Nothing if each input has one case but they differ, for then that may be just what tells labels apart. */
  result(minCount: number): 'ignored' | string[] | undefined {
    const { all, withCapitals, withSmall, withBoth } = this.#inputs;
    if (Math.min(withCapitals, withSmall) <= SLIP_SHARE * all) return 'ignored';
    if (withBoth === 0) return undefined;
    const counts = new Map<string, number>();
    for (const [word, seen] of this.#words) {
      if (seen.hasCapital || !seen.hasSmall) continue;
      const lower = lowerCase(normalForm(word));
      counts.set(lower, (counts.get(lower) ?? 0) + seen.count);
    }
    const least = Math.max(LEAST_COUNT, minCount);
    return [...counts].flatMap(([word, count]) => (count < least ? [] : [word]));
  }
}
