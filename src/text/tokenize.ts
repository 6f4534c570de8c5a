// Saved models name these tokenizers, so what each does can never change.

import { mustBe } from '../base/checks';
import { lazyPattern } from '../base/lazy-pattern';
import { checkOptions, type OptionSpec } from '../base/option-specs';
import { unlessIndex } from '../base/values';
import { splitVisible } from './invisible';
import { NORMAL, type TextForm } from './text-form';

/** The ways to split a text. */
export type Tokenizer = 'words' | 'whitespace';

/** The options of `tokenize`. */
export interface TokenizeOptions {
  /**
   * `'words'`, the default, gives runs of letters, runs of digits, and every other character alone, as it does
   * the letters of scripts that are written without spaces. `'whitespace'` splits at white space only.
   */
  readonly tokenizer?: Tokenizer;
}

/** A token, with its place in the text in UTF-16 offsets. */
export interface TextToken {
  /** The text's `slice(start, end)`. */
  text: string;
  /** The offset of its first character. */
  start: number;
  /** The offset after its last. */
  end: number;
}

export const tokenizerOption: OptionSpec = {
  type: 'choice',
  choices: ['words', 'whitespace'],
  default: 'words',
  help: 'split text into letters, digits and symbols, or at white space only',
};

const UNSPACED_SCRIPTS = (
  'Han Hiragana Katakana Bopomofo Yi Tangut Nushu Thai Lao Khmer Myanmar Tibetan ' +
  'Tai_Le New_Tai_Lue Tai_Tham Tai_Viet Ahom Javanese Balinese Buginese'
).split(' ');

const UNSPACED = UNSPACED_SCRIPTS.map((name) => `\\p{sc=${name}}`).join('');

const [SPACE, MARK, DIGIT, LETTER, SYMBOL, ALONE] = [0, 1, 2, 3, 4, 5];

/** The first pattern that matches a character gives its class. The rest are symbols. */
const PATTERNS: readonly (readonly [() => RegExp, number])[] = [
  [lazyPattern(String.raw`[\p{White_Space}\u200b\ufeff]`), SPACE],
  // Also joiners, the soft hyphen, the vowel AM and half-width voicing marks.
  [lazyPattern(String.raw`\p{M}|\u200c|\u200d|[\u2060\u180e\xad\u0e33\u0eb3\uff9e\uff9f]`), MARK],
  // Skin tones, and the tags of flags.
  [lazyPattern(String.raw`[\u{1f3fb}-\u{1f3ff}]|[\u{e0020}-\u{e007f}]`), MARK],
  [lazyPattern(String.raw`\p{Nd}`), DIGIT],
  // Also the letters that Chinese and Japanese scripts share, and the one emoji that is a letter.
  [lazyPattern(`[${UNSPACED}\u3006\u3031-\u3035\u303c\u30fc\uff70\u2139]`), ALONE],
  [lazyPattern(String.raw`\p{L}`), LETTER],
];

const JOINER = 0x200d;
const KEYCAP = /[0-9]\ufe0f?\u20e3/y;
const FLAG = /[\u{1f1e6}-\u{1f1ff}]{2}/uy;

/** The class + 1 of each code point of the first two planes that has been seen. ASCII needs none of the patterns. */
const knownClasses = new Uint8Array(0x20000)
  .fill(SYMBOL + 1, 0, 0x80)
  .fill(SPACE + 1, 0x09, 0x0e)
  .fill(SPACE + 1, 0x20, 0x21)
  .fill(DIGIT + 1, 0x30, 0x3a)
  .fill(LETTER + 1, 0x41, 0x5b)
  .fill(LETTER + 1, 0x61, 0x7b);

function findClass(code: number): number {
  const character = String.fromCodePoint(code);
  const found = PATTERNS.find(([pattern]) => pattern().test(character))?.[1] ?? SYMBOL;
  if (code < knownClasses.length) knownClasses[code] = found + 1;
  return found;
}

function classAt(text: string, at: number): number {
  if (at >= text.length) return SPACE;
  const code = text.codePointAt(at) as number;
  return knownClasses[code] > 0 ? knownClasses[code] - 1 : findClass(code);
}

export const isSpaceAt = (text: string, at: number): boolean => classAt(text, at) === SPACE;

/** Whether the character is of a script that is written without spaces. */
export const isUnspacedAt = (text: string, at: number): boolean => classAt(text, at) === ALONE;

function startsAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

/** The end of the character at `at`, with its marks. */
function endOfCharacter(text: string, at: number): number {
  let end = at;
  do end += (text.codePointAt(end) as number) > 0xffff ? 2 : 1;
  while (classAt(text, end) === MARK);
  return end;
}

function endOfWord(text: string, start: number, kind: number): number {
  // Most tokens are a run of known units, with ASCII or nothing after it.
  let after = start + 1;
  if (kind === LETTER || kind === DIGIT)
    while (after < text.length && knownClasses[text.charCodeAt(after)] === kind + 1) after++;
  const next = after < text.length ? text.charCodeAt(after) : 0x20;
  return next < 128 ? after : endOfAnyWord(text, start, kind);
}

function endOfAnyWord(text: string, start: number, kind: number): number {
  const isRun = kind === LETTER || (kind === DIGIT && !startsAt(KEYCAP, text, start));
  let end = endOfCharacter(text, kind === SYMBOL && startsAt(FLAG, text, start) ? start + 2 : start);
  while (classAt(text, end) === kind) {
    const continues = isRun
      ? kind === LETTER || !startsAt(KEYCAP, text, end)
      : kind === SYMBOL && text.charCodeAt(end - 1) === JOINER;
    if (!continues) break;
    end = endOfCharacter(text, end);
  }
  return end;
}

function endOfUnbrokenText(text: string, start: number): number {
  let end = start;
  while (!isSpaceAt(text, end)) end = endOfCharacter(text, end);
  return end;
}

/** Takes the text as it is given. */
export function forEachToken(
  text: string,
  tokenizer: Tokenizer,
  visit: (start: number, end: number) => void,
): void {
  for (let start = 0; start < text.length; ) {
    const kind = classAt(text, start);
    if (kind === SPACE) start++;
    else {
      const end = tokenizer === 'words' ? endOfWord(text, start, kind) : endOfUnbrokenText(text, start);
      visit(start, end);
      start = end;
    }
  }
}

function splitAsGiven(text: string, tokenizer: Tokenizer): TextToken[] {
  const tokens: TextToken[] = [];
  forEachToken(text, tokenizer, (start, end) => tokens.push({ text: text.slice(start, end), start, end }));
  return tokens;
}

/** In the normal form, invisible characters neither split a token, nor begin or end one. */
export const splitText = (text: string, tokenizer: Tokenizer, form: TextForm = NORMAL): TextToken[] =>
  form === NORMAL
    ? splitVisible(text, (visible) => splitAsGiven(visible, tokenizer))
    : splitAsGiven(text, tokenizer);

export function checkText(text: unknown): string {
  if (typeof text === 'string') return text;
  throw mustBe('the text', 'a string', text);
}

/** Splits a text in any script into tokens that a tagger takes, with their UTF-16 offsets. */
export function tokenize(text: string, options?: TokenizeOptions | number): TextToken[];
export function tokenize(text: string, options: unknown = {}, array?: unknown): TextToken[] {
  const { tokenizer } = checkOptions(unlessIndex(options, array) ?? {}, { tokenizer: tokenizerOption });
  return splitText(checkText(text), tokenizer as Tokenizer);
}
