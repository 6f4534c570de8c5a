const SPACE = 32;
const HYPHEN = 45;

const DOCUMENT_MARK = /^-DOCSTART-( |$)/;

export const CHUNK_TAG = /^(O$|[BIESLU][-_])/;

export interface Row {
  readonly line: number;
  readonly text: string;
  readonly cells: readonly string[];
}

export const labelOf = (row: Row): string => row.cells[row.cells.length - 1];

/** Spaces around a cell are padding, unless they are all that it holds. */
function unpad(cell: string): string {
  let start = 0;
  let end = cell.length;
  while (start < end && cell.charCodeAt(start) === SPACE) start++;
  if (start === end) return cell;
  while (cell.charCodeAt(end - 1) === SPACE) end--;
  return cell.slice(start, end);
}

export const isFilled = (cell: string): boolean => cell.trim() !== '';

function splitOnTabs(line: string, cells: string[], atLeast: number): number {
  let found = 0;
  let start = 0;
  for (let end = line.indexOf('\t'); end >= 0; end = line.indexOf('\t', start)) {
    cells[found++] = unpad(line.slice(start, end));
    start = end + 1;
  }
  cells[found++] = unpad(line.slice(start));
  let filled = found;
  while (filled > 0 && !isFilled(cells[filled - 1])) filled--;
  return filled === 0 ? 0 : Math.min(found, Math.max(filled, atLeast));
}

function splitOnSpaces(line: string, cells: string[]): number {
  let found = 0;
  for (let start = 0; start < line.length; ) {
    const space = line.indexOf(' ', start);
    const end = space < 0 ? line.length : space;
    if (end > start) cells[found++] = line.slice(start, end);
    start = end + 1;
  }
  return found;
}

/**
 * The cells of one line of a column file; none for a blank line. Spreadsheets pad rows with empty cells, so
 * those at the end are dropped, but for any needed to make up `atLeast`. `likely` only sizes the array, which
 * is faster than growing it.
 */
export function splitCells(line: string, atLeast: number, likely = 0): string[] {
  if (line === '') return [];
  const cells = new Array<string>(likely);
  const found = line.includes('\t') ? splitOnTabs(line, cells, atLeast) : splitOnSpaces(line, cells);
  if (found < cells.length) cells.length = found;
  return cells;
}

/** The cells of a line in which tabs and spaces separate alike. */
export const splitWords = (line: string): string[] => splitCells(line.replaceAll('\t', ' '), 0);

/** Blank lines and document marks end a sequence and are not data. */
export const isBoundary = (cells: readonly string[]): boolean =>
  cells.length === 0 || (cells[0].charCodeAt(0) === HYPHEN && DOCUMENT_MARK.test(cells[0]));

/** Whether a cell of a tab-separated line would be read back as it is. */
export const fitsCell = (cell: string): boolean => !/[\t\n\r]/.test(cell) && unpad(cell) === cell;

export const fitsLabel = (label: string): boolean => fitsCell(label) && isFilled(label);

/** How often each value occurs, in the order of their first occurrences. */
export function tally<Value>(values: Iterable<Value>): Map<Value, number> {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}
