// A column file has no syntax for titles or comments, since any text can be a token. These checks look
// ahead from the top of a file so that such a line is reported, and neither learnt nor taken for the norm.

import { InputError } from '../../../bindings/errors';
import { Lines } from '../../base/lines';
import { describe } from '../../base/values';
import type { FormatOptions, Predictor, ReadOptions } from '../format';
import { CHUNK_TAG, isBoundary, labelOf, type Row, splitCells, splitWords, tally } from '../shared/cells';
import { looksLikeConllu, looksLikeJson, looksLikeLibsvm } from '../shared/recognition';
import { mixesSeparators, mixesSeparatorsFor } from './spaces';

/** The number of columns in a file, and the first line that has so many. */
export interface Layout {
  readonly width: number;
  readonly line: number;
  /** Whether spaces separate columns even in a line with a tab. */
  readonly isMixed?: boolean;
  /** Whether a spreadsheet has put the cells in quotes. */
  readonly isQuoted?: boolean;
  /** What the last column holds near the top. */
  readonly labels?: ReadonlySet<string>;
}

const SAMPLED_ROWS = 200;
/** Fewer rows than this show no convention that a title could break. */
const ROWS_FOR_CONVENTION = 3;
/** In fewer rows than this, it is no surprise that a label occurs once. */
const ROWS_FOR_RARITY = 20;
const COLUMN_NAME = /^((ner?|pos|bio|iob|chunk|gold)[_ -]?)?(label|tag)s?$|^(ner|pos|chunk|class|entity)$/i;
const CAPITALS = /^[^\p{Ll}\d]+$/u;

export const NO_COMMENTS = 'a column file cannot have titles, headers or comments';

const hasTab = (row: Row): boolean => row.text.includes('\t');
const mayBeComment = (row: Row): boolean => row.text.startsWith('#');

const QUOTED = /^".+"$/;
const unquoted = (cell: string): string =>
  QUOTED.test(cell) ? cell.slice(1, -1).replace(/["\\]"/g, '"') : cell;

function split(line: string, atLeast: number, { width, isMixed, isQuoted }: Partial<Layout>): string[] {
  const cells = isMixed ? splitWords(line) : splitCells(line, atLeast, width);
  return isQuoted ? cells.map(unquoted) : cells;
}

function* dataRows(text: string, atLeast: number, layout: Partial<Layout> = {}): Generator<Row, undefined> {
  const lines = new Lines(text);
  for (let line = lines.next(); line !== undefined; line = lines.next()) {
    const cells = split(line, atLeast, layout);
    if (!isBoundary(cells)) yield { line: lines.number, text: line, cells };
  }
}

function sampleOf(rows: Iterable<Row>): Row[] {
  const sample: Row[] = [];
  for (const row of rows) if (sample.push(row) === SAMPLED_ROWS) break;
  return sample;
}

/** Why this text is no column file, though its lines may have equal widths. */
function otherKind(text: string, sample: readonly Row[]): string | undefined {
  if (looksLikeJson(text)) return 'this is JSON, not columns; read it as jsonl (--format jsonl)';
  if (sample.length >= ROWS_FOR_CONVENTION && looksLikeLibsvm(text))
    return 'these lines are a label and index:value pairs, not columns; read them with --format libsvm or crfsuite';
  return undefined;
}

/** The commonest width near the top of the file, or `undefined` if it has no data. `model` is to answer the file. */
export function findLayout(text: string, { file }: ReadOptions, model?: Predictor): Layout | undefined {
  const atLeast = model === undefined ? 0 : (model.columns ?? 1);
  const sample = sampleOf(dataRows(text, atLeast));
  if (sample.length === 0) return undefined;
  const reason = otherKind(text, sample);
  if (reason !== undefined) throw new InputError(reason, { file, line: sample[0].line });
  const rows = sample.every(mayBeComment) ? sample : sample.filter((row) => !mayBeComment(row));
  const isQuoted = rows.every((row) => QUOTED.test(labelOf(row)));
  const isMixed =
    !isQuoted && (model === undefined ? mixesSeparators(rows, file) : mixesSeparatorsFor(rows, model));
  const voters = isMixed ? rows.map((row) => ({ ...row, cells: splitWords(row.text) })) : rows;
  const votes = tally(voters.map((row) => row.cells.length));
  const most = Math.max(...votes.values());
  const { cells, line } = voters.find((row) => votes.get(row.cells.length) === most) as Row;
  const labels = voters.filter((row) => row.cells.length === cells.length).map(labelOf);
  return {
    width: cells.length,
    line,
    isMixed,
    isQuoted,
    labels: new Set([...labels, ...(model?.labels ?? [])]),
  };
}

/** Refuses a treebank, whose last column holds no labels. */
export function refuseTreebank(text: string, { line }: Layout, { file }: ReadOptions): void {
  if (!looksLikeConllu(text)) return;
  for (const row of dataRows(text, 0)) if (!mayBeComment(row) && labelOf(row) !== '_') return;
  const reason =
    'these are the ten columns of CoNLL-X or CoNLL-U; read them with readConllu (--format conllu)';
  throw new InputError(reason, { file, line });
}

/** The cells of a line. One with both tabs and spaces is split at both if only that gives the width and a known label. */
export function cellsOf(line: string, atLeast: number, layout: Layout): string[] {
  const { width, labels, isMixed, isQuoted } = layout;
  const cells = isMixed || isQuoted ? split(line, atLeast, layout) : splitCells(line, atLeast, width);
  if (cells.length >= width || cells.length === 0) return cells;
  const words = splitWords(line);
  return words.length === width && labels?.has(words[width - 1]) ? words : cells;
}

/** Whether the first row has a label found nowhere else and also looks unlike the rows below it. */
function isTitle(first: Row, below: Iterable<Row>): boolean {
  const label = labelOf(first);
  const labels: string[] = [];
  let rowsWithTabs = 0;
  let standsAlone = true;
  for (const row of below) {
    if (row.line === first.line + 1) standsAlone = false;
    if (labelOf(row) === label) return false;
    if (mayBeComment(row)) continue;
    labels.push(labelOf(row));
    if (hasTab(row)) rowsWithTabs++;
  }
  const [rows, counts] = [labels.length, tally(labels)];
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
  const rows = dataRows(text, 0, layout);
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
    const label = unquoted(cells[cells.length - 1]);
    if (rows === 0 && !mayBeWider && cells.length === columns + 1 && !labels.includes(label))
      doubtedLabel = label;
    else if (label === doubtedLabel) doubtedLabel = undefined;
    return ++rows === SAMPLED_ROWS;
  };
}
