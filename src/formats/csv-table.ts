// From the text of a CSV file to its header and rows. The browser build of csv-parse needs no Buffer global.
import { parse } from 'csv-parse/browser/esm/sync';
import { InputError } from '../../bindings/errors';
import { count, describe } from '../structures/values';
import { withLineFeeds } from './lines';
import type { Source } from './types';

export interface Row {
  /** The line on which it starts. */
  readonly line: number;
  readonly cells: readonly string[];
}

export interface Table {
  readonly file?: string;
  readonly delimiter: string;
  readonly header: Row;
  /** Each is as wide as the header. */
  readonly rows: readonly Row[];
}

/** In order of preference, since a comma is the likeliest to be part of a cell. */
const DELIMITERS = ['\t', ';', ','];
const SAMPLED_ROWS = 50;
const SAMPLED_CHARACTERS = 1 << 18;

const isFilled = (cell: string): boolean => cell !== '';
const isComment = ({ cells }: Row): boolean => cells[0].startsWith('#');

/** The rows that are not blank, up to `limit` or to the line of the first whose quotes are broken. */
function split(
  text: string,
  delimiter: string,
  limit: number,
  firstLine = 1,
): { rows: Row[]; brokenLine?: number } {
  const rows: Row[] = [];
  let line = 1;
  // csv-parse is slow on each row that differs in width from the first, so a title is cut off beforehand.
  let start = 0;
  for (; line < firstLine; line++) start = text.indexOf('\n', start) + 1;
  const keep = (cells: string[]): null => {
    if (cells.some(isFilled)) rows.push({ line, cells });
    for (const cell of cells) if (cell.includes('\n')) line += cell.split('\n').length - 1;
    line++;
    return null;
  };
  try {
    // With `trim`, `relax_quotes` allows 5" inside a cell but still nothing after a closing quote.
    const leniency = { trim: true, relax_quotes: true, relax_column_count: true };
    // Its own encoder of strings is far slower than the platform's.
    const bytes = new TextEncoder().encode(text.slice(start));
    parse(bytes, { delimiter, record_delimiter: '\n', to: limit, on_record: keep, ...leniency });
    return { rows };
  } catch (error) {
    if (!String((error as { code?: unknown }).code).includes('QUOTE')) throw error;
    return { rows, brokenLine: line };
  }
}

/** The commonest number of cells and how many rows have it; of two as common, the greater. */
function commonWidth(rows: readonly Row[]): { width: number; votes: number } {
  const tally = new Map<number, number>();
  for (const { cells } of rows) tally.set(cells.length, (tally.get(cells.length) ?? 0) + 1);
  const [width, votes] = [...tally].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [0, 0];
  return { width, votes };
}

/** The delimiter that cuts the most rows into equally many cells. */
function findDelimiter(text: string): string {
  const sample = text.slice(0, SAMPLED_CHARACTERS);
  const candidates = DELIMITERS.map((delimiter) => ({
    delimiter,
    ...commonWidth(split(sample, delimiter, SAMPLED_ROWS).rows.filter(({ cells }) => cells.length > 1)),
  }));
  const [best] = candidates.sort((a, b) => b.votes - a.votes);
  return best.votes === 0 ? ',' : best.delimiter;
}

/** Above the header may stand comments, and titles that fill one cell. */
function findHeader(rows: readonly Row[]): number {
  const { width } = commonWidth(rows.filter((row) => !isComment(row)).slice(0, SAMPLED_ROWS));
  const isTitle = (row: Row): boolean =>
    (width > 1 && !row.cells.slice(1).some(isFilled)) || (isComment(row) && row.cells.length !== width);
  const index = rows.findIndex((row) => !isTitle(row));
  return Math.max(0, index);
}

function fitToHeader(row: Row, header: Row, delimiter: string, file?: string): Row {
  const { line, cells } = row;
  const width = header.cells.length;
  if (cells.length === width) return row;
  // A delimiter at the end of some lines adds only empty cells.
  if (![...cells.slice(width), ...header.cells.slice(cells.length)].some(isFilled)) {
    return { line, cells: header.cells.map((_, column) => cells[column] ?? '') };
  }
  const hint =
    cells.length > width
      ? `a cell that holds ${describe(delimiter)} needs quotes, and a title above the header may fill only one cell`
      : 'a missing value needs an empty cell, and comments and notes cannot follow the header';
  const reason = `this row has ${count(cells.length, 'cell')}, but the header on line ${header.line} has ${width}`;
  throw new InputError(`${reason}; ${hint}`, { file, line });
}

/** `undefined` if the file is blank. */
export function parseTable({ file, text: raw }: Source): Table | undefined {
  const text = withLineFeeds(raw).replace(/^\uFEFF/, '');
  const delimiter = findDelimiter(text);
  const top = split(text.slice(0, SAMPLED_CHARACTERS), delimiter, SAMPLED_ROWS).rows;
  const { rows, brokenLine } = split(text, delimiter, -1, top[findHeader(top)]?.line);
  if (brokenLine !== undefined) {
    const reason = 'a cell that starts with a quote must end with one, and write any quote inside it as ""';
    throw new InputError(reason, { file, line: brokenLine });
  }
  if (rows.length === 0) return undefined;
  const start = findHeader(rows);
  const header = rows[start];
  // Files that were joined end to end repeat their header.
  const isHeader = ({ cells }: Row): boolean =>
    cells.length > 1 && cells.every((cell, column) => cell === header.cells[column]);
  const body = rows.slice(start + 1).map((row) => fitToHeader(row, header, delimiter, file));
  return { file, delimiter, header, rows: body.filter((row) => !isHeader(row)) };
}
