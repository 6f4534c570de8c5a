// Finds where a text has a phrase, whatever its letter case and spacing.

import { BEYOND_ASCII, lowerCase, normalForm } from '../../text/normal-form';
import { splitText, type TextToken, type Tokenizer } from '../../text/tokenize';

/** Offsets into the text, at the edges of tokens. */
export interface Occurrence {
  readonly start: number;
  readonly end: number;
}

/** Language models and databases seldom keep typographic quotes and dashes. */
const keyOf = ({ text }: TextToken): string =>
  !BEYOND_ASCII.test(text)
    ? text.toLowerCase()
    : lowerCase(normalForm(text)).replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[–—]/g, '-');

const lettersIn = (text: string): number => text.replace(/[^\p{L}\p{N}]/gu, '').length;

export class PhraseFinder {
  readonly #keys: readonly string[];
  readonly #positions = new Map<string, number[]>();
  /** The keys end to end, and the token that each unit is from. */
  #joined: { text: string; tokens: number[] } | undefined;

  constructor(
    private readonly text: string,
    private readonly tokens: readonly TextToken[],
    private readonly tokenizer: Tokenizer,
  ) {
    this.#keys = tokens.map(keyOf);
    for (const [at, key] of this.#keys.entries())
      if (!this.#positions.get(key)?.push(at)) this.#positions.set(key, [at]);
  }

  /** The closest matches, in the order of the text. They may overlap. */
  find(phrase: string): Occurrence[] {
    const words = splitText(phrase, this.tokenizer).map(keyOf);
    const same = (this.#positions.get(words[0]) ?? [])
      .filter((first) => words.every((word, at) => this.#keys[first + at] === word))
      .map((first) => this.#between(first, first + words.length - 1));
    if (same.length === 0) return words.length === 0 ? [] : this.#findUnspaced(words.join(''));
    // Capitals tell `US` from `us`. Their lack tells nothing, as a source may keep all in lower case.
    if (phrase === phrase.toLowerCase()) return same;
    const exact = same.filter(({ start, end }) => this.text.slice(start, end) === phrase.trim());
    return exact.length > 0 ? exact : same;
  }

  /** A match that cuts a token is widened, if it is most of the result: `tomato` of `tomatoes`, but not `on` of `London`. */
  #findUnspaced(key: string): Occurrence[] {
    const keys = this.#keys;
    this.#joined ??= {
      text: keys.join(''),
      tokens: keys.flatMap(({ length }, at) => Array<number>(length).fill(at)),
    };
    const { text, tokens } = this.#joined;
    let found: Occurrence[] = [];
    // A part of a number is another number.
    let fewestAdded = /^\d|\d$/.test(key) ? 0 : lettersIn(key);
    for (let at = text.indexOf(key); at >= 0; at = text.indexOf(key, at + 1)) {
      const [first, last] = [tokens[at], tokens[at + key.length - 1]];
      const added = lettersIn(keys.slice(first, last + 1).join('')) - lettersIn(key);
      if (added < fewestAdded) [found, fewestAdded] = [[], added];
      if (added === fewestAdded) found.push(this.#between(first, last));
      while (tokens[at + 1] === first) at++;
    }
    return found;
  }

  #between(first: number, last: number): Occurrence {
    return { start: this.tokens[first].start, end: this.tokens[last].end };
  }
}
