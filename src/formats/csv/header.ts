// What the top of a file says: its delimiter, and which row, if any, names the columns.

import { saysMissing } from '../../structures/shared/features/fields';
import { isFilled, tally } from '../shared/cells';
import { nameKey } from '../shared/spellings';
import { datesIn } from './dates';
import type { CsvLayout } from './layout';
import { amountIn } from './numbers';
import { type Row, RowSplitter } from './rows';

export interface Head {
  readonly delimiter: string;
  /** The first row of the table itself. */
  readonly first: Row;
  /** Whether that row is a header rather than data. */
  readonly hasHeader: boolean;
  /** The titles and comments above it. */
  readonly above: readonly Row[];
}

/** The start of a file, in whole lines. */
export interface Sample {
  readonly text: string;
  readonly isWhole: boolean;
}

/** In order of preference, since a comma is likelier than the first two to be part of a cell. */
const DELIMITERS = ['\t', ';', ',', '|'];
/** How far down a header may stand. */
export const TOP_ROWS = 50;
export const SAMPLED_ROWS = 1000;

/** The ways to cut the sample into rows. Excel's line `sep=;` leaves one. */
function cuts({ text, isWhole }: Sample): { delimiter: string; rows: Row[] }[] {
  const declared = /^\s*"?sep=([\t;,|:~ ])"?[\t;, ]*$/im.exec(text.slice(0, 20))?.[1];
  return (declared ? [declared] : DELIMITERS).map((delimiter) => ({
    delimiter,
    rows: new RowSplitter(delimiter).split(text, isWhole).slice(0, SAMPLED_ROWS),
  }));
}

const isComment = ({ cells }: Row): boolean => cells[0].trimStart().startsWith('#');

/** The commonest number of cells above one, and how many of the top rows have it; of two as common, the greater. */
function commonWidth(rows: readonly Row[]): { width: number; votes: number } {
  const top = rows.filter((row) => !isComment(row)).slice(0, TOP_ROWS);
  const widths = top.map(({ cells }) => cells.length).filter((width) => width > 1);
  const [width, votes] = [...tally(widths)].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [1, 0];
  return { width, votes };
}

const isValue = (cell: string): boolean => (amountIn(cell) ?? datesIn(cell)) !== undefined;

const columnOf = (rows: readonly Row[], index: number): string[] =>
  rows.map(({ cells }) => cells[index]?.trim() ?? '');

/** What rows share if they differ only in letter case and spaces. */
export const rowKey = ({ cells }: Row): string =>
  cells
    .map((cell) => cell.trim().toLowerCase())
    .join('\n')
    .trimEnd();

/** The rows of the same width but for copies, since files that were joined repeat their header. */
function othersThan(row: Row, below: readonly Row[]): Row[] {
  const anyOrder = (each: Row): string => rowKey(each).split('\n').sort().join();
  const key = anyOrder(row);
  return below.filter((other) => other.cells.length === row.cells.length && anyOrder(other) !== key);
}

/** Whether a row has a word, or a name such as `90%`, above a column of bare numbers or dates. */
export function namesNumbers(row: Row, below: readonly Row[]): boolean {
  const top = othersThan(row, below.slice(0, TOP_ROWS));
  return row.cells.some((cell, index) => {
    const name = cell.trim();
    const values = columnOf(top, index).filter((value) => !saysMissing(value));
    if (saysMissing(name) || values.length === 0) return false;
    if (amountIn(name)?.unit) return values.every((value) => amountIn(value)?.unit === '');
    return !isValue(name) && values.filter(isValue).length > 0.9 * values.length;
  });
}

/** Whether a new value would be a surprise, which by Good and Turing's estimate it is if few values occur once. */
function isClosed(values: readonly string[]): boolean {
  const singles = [...tally(values).values()].filter((count) => count === 1).length;
  return values.length >= 4 && 20 * singles <= values.length;
}

/** A value turns up again in its column, whereas a name stands apart from a column whose values repeat. */
function isHeader(row: Row, below: readonly Row[]): boolean {
  const names = row.cells.map((cell) => cell.trim());
  // pandas numbers the columns that have no names.
  if (namesNumbers(row, below) || names.every((name, index) => name === String(index))) return true;
  const others = othersThan(row, below);
  const isCommon = below.length - others.length > Math.max(2, below.length / 5);
  let [asData, asNames] = [0, 0];
  for (const [index, name] of names.entries()) {
    if (name === '') continue;
    const values = columnOf(isCommon ? below : others, index);
    if (values.includes(name)) asData++;
    else if (isClosed(values)) asNames++;
  }
  return asData + asNames > 0 ? asNames >= asData : !names.some((name) => amountIn(name)?.unit === '');
}

/** `undefined` if the sample is blank. A row that holds `labelColumn` is a header. */
export function findHead(sample: Sample, labelColumn?: string): Head | undefined {
  const candidates = cuts(sample).map((cut) => ({ ...cut, ...commonWidth(cut.rows) }));
  const [best] = candidates.toSorted((a, b) => b.votes - a.votes);
  const { delimiter, rows, width } =
    best.votes > 0 ? best : (candidates.find((cut) => cut.delimiter === ',') ?? best);
  if (rows.length === 0) return undefined;
  const isTitle = (row: Row): boolean =>
    (width > 1 && !row.cells.slice(1).some(isFilled)) || (isComment(row) && row.cells.length !== width);
  const top = Math.max(
    0,
    rows.findIndex((row) => !isTitle(row)),
  );
  // Details of an export, or the names of groups of columns, fill fewer cells than the header below them.
  const filled = rows.slice(0, TOP_ROWS).map(({ cells }) => cells.filter(isFilled).length);
  const fullest = filled.indexOf(Math.max(...filled), top);
  const isBelow =
    fullest > top &&
    rows[fullest].cells.length === width &&
    !rows[fullest].cells.some((cell) => isValue(cell.trim())) &&
    namesNumbers(rows[fullest], rows.slice(fullest + 1));
  const start = isBelow ? fullest : top;
  const first = rows[start];
  const hasHeader =
    first.cells.some((cell) => labelColumn && nameKey(cell) === nameKey(labelColumn)) ||
    first.cells.length !== width ||
    isHeader(first, rows.slice(start + 1));
  return { delimiter, first, hasHeader, above: rows.slice(0, start) };
}

/** The head of a file that has the columns of training, which one row is enough to show. */
export function findExpectedHead(sample: Sample, { columns, hasHeader = true }: CsvLayout): Head | undefined {
  const keys = columns.map(({ name }) => nameKey(name));
  const holdsNames = ({ cells }: Row): boolean => {
    const names = new Set(cells.map(nameKey));
    return keys.every((key) => names.has(key));
  };
  // The label may be there or not, and a delimiter may end the line.
  const isAsWide = ({ cells }: Row): boolean =>
    cells.length >= keys.length && !cells.slice(keys.length + 1).some(isFilled);
  const found = cuts(sample).flatMap(({ delimiter, rows }) => {
    const start = rows
      .slice(0, TOP_ROWS)
      .findIndex((row) => holdsNames(row) || (!hasHeader && isAsWide(row)));
    if (start < 0) return [];
    const first = rows[start];
    return [{ delimiter, first, hasHeader: holdsNames(first), above: rows.slice(0, start) }];
  });
  // One name alone fits every delimiter.
  return found.find(({ first }) => first.cells.length > 1) ?? found.find((head) => head.delimiter === ',');
}
