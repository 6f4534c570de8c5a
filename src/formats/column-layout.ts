// A column file has no syntax for titles or comments, since any text can be a token. These checks look
// ahead from the top of a file so that such a line is reported, and neither learnt nor taken for the norm.
import { InputError } from '../../bindings/errors';
import { describe } from '../structures/values';
import { isBoundary, splitCells } from './column-cells';
import { Lines } from './lines';
import type { FormatOptions, Predictor, ReadOptions } from './types';

interface Row {
  readonly line: number;
  readonly text: string;
  readonly cells: readonly string[];
}

/** The number of columns in a file, and the first line that has so many. */
export interface Layout {
  readonly width: number;
  readonly line: number;
}

const SAMPLED_ROWS = 200;
/** Fewer rows than this show no convention that a title could break. */
const ROWS_FOR_CONVENTION = 3;
/** In fewer rows than this, it is no surprise that a label occurs once. */
const ROWS_FOR_RARITY = 20;
const COLUMN_NAME = /^((ner?|pos|bio|iob|chunk|gold)[_ -]?)?(label|tag)s?$|^(ner|pos|chunk|class|entity)$/i;
const CHUNK_TAG = /^(O$|[BIESLU][-_])/;
const CAPITALS = /^[^\p{Ll}\d]+$/u;
const LIBSVM_LINE = /^\s*[+-]?\d+(\.\d+)?(\s+qid:\d+)?(\s+\d+:[+-]?[\d.]+(e[+-]?\d+)?)+\s*(#.*)?$/i;

export const NO_COMMENTS = 'a column file cannot have titles, headers or comments';

const labelOf = (row: Row): string => row.cells[row.cells.length - 1];
const hasTab = (row: Row): boolean => row.text.includes('\t');
const mayBeComment = (row: Row): boolean => row.text.startsWith('#');

function* dataRows(text: string, atLeast = 0): Generator<Row, undefined> {
  const lines = new Lines(text);
  for (let line = lines.next(); line !== undefined; line = lines.next()) {
    const cells = splitCells(line, atLeast);
    if (!isBoundary(cells)) yield { line: lines.number, text: line, cells };
  }
}

function tally<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

/** The commonest width near the top of the file, or `undefined` if it has no data. */
export function findLayout(text: string, atLeast: number, { file }: ReadOptions): Layout | undefined {
  const sample: Row[] = [];
  for (const row of dataRows(text, atLeast)) if (sample.push(row) === SAMPLED_ROWS) break;
  if (sample.length === 0) return undefined;
  if (/^\s*(\[\s*)?\{\s*"[^"]*"\s*:/.test(sample[0].text)) {
    const reason = 'this is JSON, not columns; read it as jsonl (--format jsonl)';
    throw new InputError(reason, { file, line: sample[0].line });
  }
  if (sample.every((row) => row.cells.length > 1 && /^".+"$/.test(labelOf(row)))) {
    const reason = 'the cells are in quotes, which a column file takes literally; save it without quoting';
    throw new InputError(reason, { file, line: sample[0].line });
  }
  const voters = sample.every(mayBeComment) ? sample : sample.filter((row) => !mayBeComment(row));
  // LIBSVM's files seldom have an extension, and dense ones have columns of equal width.
  if (voters.length >= ROWS_FOR_CONVENTION && voters.every((row) => LIBSVM_LINE.test(row.text))) {
    const reason =
      'these lines are a label and index:value pairs, not columns; read them with --format libsvm';
    throw new InputError(reason, { file, line: voters[0].line });
  }
  const votes = new Map<number, number>();
  for (const row of voters) tally(votes, row.cells.length);
  const most = Math.max(...votes.values());
  const typical = voters.find((row) => votes.get(row.cells.length) === most) as Row;
  return { width: typical.cells.length, line: typical.line };
}

/** Whether the first row has a label found nowhere else and also looks unlike the rows below it. */
function isTitle(first: Row, below: Iterable<Row>): boolean {
  const label = labelOf(first);
  const counts = new Map<string, number>();
  let rows = 0;
  let rowsWithTabs = 0;
  let standsAlone = true;
  for (const row of below) {
    if (row.line === first.line + 1) standsAlone = false;
    if (labelOf(row) === label) return false;
    if (mayBeComment(row)) continue;
    tally(counts, labelOf(row));
    rows++;
    if (hasTab(row)) rowsWithTabs++;
  }
  if (rows === 0) return false;
  const breaks = (convention: RegExp): boolean =>
    rows >= ROWS_FOR_CONVENTION &&
    !convention.test(label) &&
    [...counts.keys()].every((other) => convention.test(other));
  const isOddOneOut = rows >= ROWS_FOR_RARITY && [...counts.values()].every((count) => count > 1);
  // POS is also a common label, so in capitals it needs more against it.
  if (COLUMN_NAME.test(label) && (label !== 'POS' || /^(word|token|form)/i.test(first.text))) return true;
  if (breaks(CHUNK_TAG) && counts.size > 1) return true;
  if (hasTab(first)) return isOddOneOut && breaks(CAPITALS);
  if (rows >= ROWS_FOR_CONVENTION && rowsWithTabs === rows) return true;
  return breaks(CAPITALS) || (isOddOneOut && (standsAlone || mayBeComment(first)));
}

/** Refuses a labelled file whose first line is a title that happens to have the right number of columns. */
export function refuseTitle(
  text: string,
  layout: Layout,
  { file, partial }: FormatOptions,
  known: readonly string[] = [],
): void {
  const rows = dataRows(text);
  const first = rows.next().value;
  if (partial && first !== undefined && /^\?$|\|/.test(labelOf(first))) return;
  if (first?.cells.length !== layout.width || known.includes(labelOf(first)) || !isTitle(first, rows)) return;
  throw new InputError(
    `${describe(first.text)} does not look like data: no other line has the label ${describe(labelOf(first))}, ` +
      `and ${NO_COMMENTS}. Remove the line or, if it is data, put another sequence first`,
    { file, line: first.line },
  );
}

/**
 * Finds where a file that is being answered has shown its layout: after its first sequence or, while its first line
 * may be a title, after a full sample.
 */
export function openingEnd(
  { columns = 1, labels = [] }: Predictor,
  { layout }: FormatOptions,
): (line: string) => boolean {
  const mayBeWider = layout?.usedColumns !== undefined;
  let doubtedLabel: string | undefined;
  let rows = 0;
  return (line) => {
    const cells = splitCells(line, columns);
    if (isBoundary(cells)) return rows > 0 && doubtedLabel === undefined;
    const label = cells[cells.length - 1];
    if (rows === 0 && !mayBeWider && cells.length === columns + 1 && !labels.includes(label))
      doubtedLabel = label;
    else if (label === doubtedLabel) doubtedLabel = undefined;
    return ++rows === SAMPLED_ROWS;
  };
}
