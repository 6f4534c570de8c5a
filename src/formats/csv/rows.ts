// Between the text of a CSV file and its rows, a block of lines at a time.

import Papa from 'papaparse/papaparse.min.js';
import { withLineFeeds } from '../../base/lines';
import { isFilled } from '../shared/cells';
import { amountIn } from './numbers';

export interface Row {
  /** The line on which it starts. */
  readonly line: number;
  /** Without their quotes, but with any white space around them. */
  readonly cells: readonly string[];
}

/** The rows of a block this small die young, which spares the garbage collector. */
const BLOCK = 1 << 16;
/** A quote that is still open after so many characters was never closed. */
const LONGEST_ROW = 1 << 26;

/** A text in pieces that end with a line. */
export function* blocksOf(text: string): Generator<string> {
  const ending = /\n|\r(?!\r?\n)/g;
  for (let start = 0; start < text.length; ) {
    ending.lastIndex = start + BLOCK;
    const end = ending.test(text) ? ending.lastIndex : text.length;
    yield text.slice(start, end);
    start = end;
  }
}

const quoted = (cell: string): string => `"${cell.replaceAll('"', '""')}"`;

/** Between tabs, most programs write no quotes. A cell is quoted only if they close on its line or before a tab. */
const TABBED_CELL =
  /(?<=^|[\t\n])(?:("(?:[^"\t]|"")*"|"(?:[^"\n]|"")*")(?= *[\t\n])|("(?:[^"\t]|"")*$)|"[^\t\n]*)/g;

/** Papa Parse knows a quoted cell by its first character, so this removes what stands before the quote. */
function withPlainQuotes(text: string, delimiter: string, isLast: boolean): string {
  if (!text.includes('"')) return text;
  const spaced = new RegExp(`(^|[${delimiter}\n])[ \uFEFF]*("[^"]*(?:""[^"]*)*(?:"|$))`, 'g');
  if (delimiter !== '\t') return /[ \uFEFF]"/.test(text) ? text.replace(spaced, '$1$2') : text;
  return text
    .replace(/(^|\n)\uFEFF/g, '$1')
    .replace(TABBED_CELL, (cell, closed, open) =>
      closed || (open && !isLast) ? cell : cell.replace(/.*/, quoted),
    );
}

/** The text after its first lines. */
function afterLines(text: string, count: number): string {
  let start = 0;
  for (let line = 0; line < count; line++) start = text.indexOf('\n', start) + 1;
  return text.slice(start);
}

/** Cuts blocks of whole lines into the rows that are not blank. A quoted cell may go on in the next block. */
export class RowSplitter {
  /** The line of the first row whose quotes are broken, at which splitting stops. */
  brokenLine: number | undefined;
  #line = 1;
  #rest = '';
  /** A long row is tried again only when it has doubled, so that the time stays linear. */
  #nextTry = 0;

  /** `Papa.parse` makes a streamer for each call, which keeps its rows alive until a full garbage collection. */
  readonly #parser: Papa.Parser;

  constructor(private readonly delimiter: string) {
    this.#parser = new Papa.Parser({ delimiter, newline: '\n' });
  }

  split(block: string, isLast: boolean): Row[] {
    const staysOpen = this.#rest !== '' && !/["\t]/.test(block);
    this.#rest += withLineFeeds(block);
    const canWait = !isLast && this.#rest.length <= LONGEST_ROW;
    if (this.#rest === '' || (canWait && (staysOpen || this.#rest.length < this.#nextTry))) return [];
    const text = this.#rest.endsWith('\n') ? this.#rest : `${this.#rest}\n`;
    const plain = withPlainQuotes(text, this.delimiter, isLast);
    const { data, errors }: Papa.ParseResult<string[]> = this.#parser.parse(plain, 0, false);
    const [fault] = errors;
    const rows: Row[] = [];
    const [firstLine, hasQuotes] = [this.#line, text.includes('"')];
    // What follows the last line feed is no row.
    for (const cells of data.slice(0, fault?.row ?? -1)) {
      if (cells.some(isFilled)) rows.push({ line: this.#line, cells });
      this.#line++;
      if (!hasQuotes) continue;
      for (const cell of cells) if (cell.includes('\n')) this.#line += cell.split('\n').length - 1;
    }
    this.#rest = fault ? afterLines(text, this.#line - firstLine) : '';
    this.#nextTry = this.#rest.length > BLOCK ? 2 * this.#rest.length : 0;
    if (fault && (fault.code !== 'MissingQuotes' || !canWait)) this.brokenLine = this.#line;
    return rows;
  }
}

/** A spreadsheet would run text that starts like a formula, so that gets an apostrophe. A number is no formula. */
function escapeFormula(cell: string): string {
  if (!/^[\t\r]|^\s*[=+\-@＝＋－＠]/.test(cell) || /^ *[+-][\d.,]* *$/.test(cell)) return cell;
  return /^ *[+-]/.test(cell) && amountIn(cell.trim()) ? cell : `'${cell}`;
}

/** A cell that holds any of the usual delimiters is quoted, since a spreadsheet may split at another one. */
export function writeRow(cells: readonly string[], delimiter: string): string {
  const quotes = (cell: string): boolean => /[,;\t]/.test(cell);
  return `${Papa.unparse([cells.map(escapeFormula)], { delimiter, newline: '\n', quotes })}\n`;
}
