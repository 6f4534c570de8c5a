// The words of one line of an ARFF file.

import { InputError } from '../../../bindings/errors';
import { describe } from '../../base/values';

/** A value as it was written, perhaps in quotes. */
export type Cell = string;

const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };
const SPACE = /\s*/y;
const WORD = /[^\s,{}%]*/y;
/** Between commas, a value without quotes may hold spaces. */
const PHRASE = /[^\t,{}%]*/y;

export const MISSING: Cell = '?';

export const textIn = (cell: Cell): string =>
  cell[0] === "'" || cell[0] === '"'
    ? cell.slice(1, -1).replace(/\\(.)/gs, (_, letter) => ESCAPES[letter] ?? letter)
    : cell;

export function cellOf(text: string): Cell {
  if (/^[^\s,{}%'"\\?]+$/.test(text)) return text;
  return `'${text.replace(/['\\]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}'`;
}

export class Scanner {
  #at = 0;

  constructor(private readonly line: string) {}

  /** What is left, from its first character that is not a space. */
  get rest(): string {
    return this.line.slice(this.#at).trim();
  }

  /** Whether only a comment is left, if anything. */
  get isDone(): boolean {
    return this.#peek() === undefined || this.#peek() === '%';
  }

  sees(mark: string): boolean {
    return this.#peek() === mark;
  }

  /** Steps over the mark if it comes next. */
  takes(mark: string): boolean {
    const isNext = this.sees(mark);
    if (isNext) this.#at++;
    return isNext;
  }

  /** A quoted text, or else one up to the next space or mark. */
  word(): Cell {
    return this.#cell(WORD);
  }

  /** A quoted text, or else one up to the next tab or mark. */
  phrase(): Cell {
    return this.#cell(PHRASE);
  }

  /** Reads items up to the closing brace, after the opening one. */
  list<Item>(item: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.takes('}')) {
      if (this.isDone) throw new InputError('a { is not closed on its line');
      items.push(item());
      this.takes(',');
    }
    return items;
  }

  finish(): void {
    if (!this.isDone) throw new InputError(`found ${describe(this.rest)} where the line should end`);
  }

  #skip(pattern: RegExp): void {
    pattern.lastIndex = this.#at;
    pattern.test(this.line);
    this.#at = pattern.lastIndex;
  }

  #peek(): string | undefined {
    const code = this.line.charCodeAt(this.#at);
    if (code <= 32 || code > 127) this.#skip(SPACE);
    return this.line[this.#at];
  }

  #cell(bare: RegExp): Cell {
    const quote = this.#peek();
    const start = this.#at;
    if (quote === "'" || quote === '"') return this.#quoted(quote);
    this.#skip(bare);
    const text = this.line.slice(start, this.#at).trimEnd();
    if (text !== '') return text;
    const place = this.isDone ? 'at the end of the line' : `before ${describe(this.rest)}`;
    throw new InputError(`a name or a value is missing ${place}; an unknown value is written ?`);
  }

  #quoted(quote: string): Cell {
    const { line } = this;
    const start = this.#at;
    let end = start + 1;
    while (end < line.length && line[end] !== quote) end += line[end] === '\\' ? 2 : 1;
    if (end >= line.length)
      throw new InputError(`the quote in ${describe(line.slice(start))} is not closed on its line`);
    this.#at = end + 1;
    return line.slice(start, end + 1);
  }
}
