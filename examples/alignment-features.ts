// Features for linking an English word to a French one, after Taskar, Lacoste-Julien and Klein (2005).
import type { SentencePair } from '../bench/data/hansards';

/** A word in at least this share of the sentences gets weights for its pairings with the other such words. */
const COMMON_SHARE = 0.05;
const STEM_LENGTH = 4;

const plain = (word: string): string => word.normalize('NFD').replace(/\p{M}/gu, '');
const stem = (word: string): string => word.slice(0, STEM_LENGTH);
const isPunctuation = (word: string): boolean => !/[\p{L}\p{N}]/u.test(word);

/** In how many sentence pairs each word occurs, and each English word with each French one. */
export class Counts {
  readonly english = new Map<string, number>();
  readonly french = new Map<string, number>();
  readonly #both = new Map<string, Map<string, number>>();

  constructor(text: readonly SentencePair[]) {
    const bump = (counts: Map<string, number>, word: string): unknown =>
      counts.set(word, (counts.get(word) ?? 0) + 1);
    for (const { english, french } of text) {
      const frenchWords = new Set(french);
      for (const f of frenchWords) bump(this.french, f);
      for (const e of new Set(english)) {
        bump(this.english, e);
        const row = this.#both.get(e) ?? new Map<string, number>();
        this.#both.set(e, row);
        for (const f of frenchWords) bump(row, f);
      }
    }
  }

  /** A row for each English word. `smoothing` lowers the scores of rare words. */
  dice({ english, french }: SentencePair, smoothing = 0): number[][] {
    return english.map((e) =>
      french.map((f) => {
        const together = this.#both.get(e)?.get(f) ?? 0;
        return (
          together && (2 * together) / ((this.english.get(e) ?? 0) + (this.french.get(f) ?? 0) + smoothing)
        );
      }),
    );
  }
}

/** The longest common subsequence, as a share of the longer word. */
function spellingLikeness(a: string, b: string): number {
  const lengths = new Array<number>(b.length + 1).fill(0);
  for (const letter of a) {
    for (let j = 1, diagonal = 0; j <= b.length; j++) {
      const above = lengths[j];
      lengths[j] = letter === b[j - 1] ? diagonal + 1 : Math.max(above, lengths[j - 1]);
      diagonal = above;
    }
  }
  return lengths[b.length] / Math.max(a.length, b.length);
}

/** How far apart two words are, as shares of their sentences. */
export const distanceOf = ({ english, french }: SentencePair, i: number, j: number): number =>
  Math.abs((i + 0.5) / english.length - (j + 0.5) / french.length);

export interface AlignmentInput {
  pairs: [english: number, french: number, features: object][];
}

/** Counts words in parallel text, which needs no links, and returns what makes every pair of words a candidate. */
export function candidateMaker(text: readonly SentencePair[]): (pair: SentencePair) => AlignmentInput {
  const stemmed = ({ english, french }: SentencePair): SentencePair => ({
    english: english.map(stem),
    french: french.map(stem),
  });
  const [words, stems] = [new Counts(text), new Counts(text.map(stemmed))];
  return (pair) => {
    const { english, french } = pair;
    const dice = words.dice(pair, 2);
    const stemDice = stems.dice(stemmed(pair), 2);
    const bestOfRow = dice.map((row) => Math.max(...row));
    const bestOfColumn = french.map((_, j) => Math.max(...dice.map((row) => row[j])));
    const [plainEnglish, plainFrench] = [english.map(plain), french.map(plain)];
    const at = (i: number, j: number): number => stemDice[i]?.[j] ?? 0;
    const featuresOf = (i: number, j: number): object => {
      const [e, f] = [english[i], french[j]];
      const [countE, countF] = [words.english.get(e) ?? 1, words.french.get(f) ?? 1];
      const distance = distanceOf(pair, i, j);
      const likeness = spellingLikeness(plainEnglish[i], plainFrench[j]);
      return {
        dice: dice[i][j],
        stemDice: stemDice[i][j],
        nearDice: dice[i][j] * (1 - distance),
        shareOfRow: dice[i][j] && dice[i][j] / bestOfRow[i],
        shareOfColumn: dice[i][j] && dice[i][j] / bestOfColumn[j],
        distance,
        rootDistance: Math.sqrt(distance),
        before: at(i - 1, j - 1),
        after: at(i + 1, j + 1),
        crossed: Math.max(at(i - 1, j + 1), at(i + 1, j - 1)),
        same: plainEnglish[i] === plainFrench[j],
        spelling: Math.min(e.length, f.length) > 3 ? likeness ** 2 : 0,
        frequencyGap: Math.abs(Math.log(countE / countF)) / 5,
        onePunctuation: isPunctuation(e) !== isPunctuation(f),
        words: Math.min(countE, countF) >= COMMON_SHARE * text.length ? `${e} ${f}` : null,
      };
    };
    return {
      pairs: english.flatMap((_, i) =>
        french.map((_, j): AlignmentInput['pairs'][0] => [i, j, featuresOf(i, j)]),
      ),
    };
  };
}
