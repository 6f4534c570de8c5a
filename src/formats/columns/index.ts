import { InputError } from '../../../bindings/errors';
import { checkIterable } from '../../base/examples';
import { count, describe } from '../../base/values';
import type { Choice, Example } from '../../structures/types';
import type {
  Emit,
  Entry,
  Format,
  FormatOptions,
  LineParser,
  PartialOptions,
  Predictor,
  Question,
  ReadOptions,
} from '../format';
import { question, showMarginals } from '../shared/answers';
import { fitsCell, fitsLabel, isBoundary } from '../shared/cells';
import { examplesOf, writeEach } from '../shared/examples';
import { afterOpening } from '../shared/line-parser';
import { readOpenLabel } from '../shared/open-labels';
import { checkReadOptions, partialOptions } from '../shared/options';
import {
  cellsOf,
  findLayout,
  type Layout,
  NO_COMMENTS,
  openingEnd,
  refuseTitle,
  refuseTreebank,
} from './layout';
import { SplitLines } from './split-lines';

type Sequence = Example<string[][], Choice[]>;

/** Consecutive data lines, perhaps none, and the boundary line that follows them unless the file ends. */
interface Block {
  readonly line: number;
  readonly rows: string[][];
  readonly boundary?: string[];
}

function describeRagged(line: string, width: number, layout: Layout, isFirst: boolean): string {
  const found = `${describe(line)} has ${count(width, 'column')}, but line ${layout.line} has ${layout.width}`;
  if (isFirst || line.startsWith('#')) return `${found}; ${NO_COMMENTS}`;
  if (line.includes('\t') && !layout.isMixed)
    return `${found}; separate all its columns with tabs, for a space beside them is taken as text`;
  return width > layout.width ? `${found}; if a token holds a space, separate the columns with tabs` : found;
}

/** The cells of a line that is a boundary, or else has the width of the file. */
function checkedCells(
  line: string,
  number: number,
  atLeast: number,
  layout: Layout,
  file?: string,
): string[] {
  const cells = cellsOf(line, atLeast, layout);
  if (cells.length === layout.width || isBoundary(cells)) return cells;
  throw new InputError(describeRagged(line, cells.length, layout, number < layout.line), {
    file,
    line: number,
  });
}

function blockParser(
  layout: Layout,
  atLeast: number,
  { file }: ReadOptions,
  emit: (block: Block) => void,
): LineParser {
  let rows: string[][] = [];
  let first = 1;
  function add(line: string, number: number): void {
    const cells = checkedCells(line, number, atLeast, layout, file);
    if (isBoundary(cells)) {
      emit({ line: first, rows, boundary: cells });
      rows = [];
      first = number + 1;
    } else rows.push(cells);
  }
  return { add, end: () => emit({ line: first, rows }) };
}

function entryOf(
  line: number,
  rows: string[][],
  labels: string[],
  { file, partial, layout }: FormatOptions,
): Entry<Sequence> {
  const output = partial
    ? labels.map((cell, row) => readOpenLabel(cell, { file, line: line + row }))
    : labels;
  const used = layout?.usedColumns;
  const input = used === undefined ? rows : rows.map((cells) => cells.slice(0, used));
  return { example: { input, output }, lineOf: (position = 0): number => line + position };
}

/** Fills `rows` and `labels`, and says whether a boundary ended them. */
function readSequence(
  lines: SplitLines,
  layout: Layout,
  { file }: ReadOptions,
  rows: string[][],
  labels: string[],
): boolean {
  for (let line = lines.next(rows, labels); line !== undefined; line = lines.next(rows, labels)) {
    const cells = checkedCells(line, lines.number, 0, layout, file);
    if (isBoundary(cells)) return true;
    // Only a file for clustering has lines of one cell.
    labels.push(cells.length > 1 ? (cells.pop() as string) : '?');
    rows.push(cells);
  }
  return false;
}

function* read(text: string, options: FormatOptions): Generator<Entry<Sequence>> {
  const layout = findLayout(text, options);
  if (layout === undefined) return;
  if (layout.width === 1 && !options.isClustering) {
    const hint = [...(layout.labels ?? [])].some((cell) => /.[,;]./.test(cell))
      ? ', not commas or semicolons; a table is read with --format csv'
      : '';
    const reason = `there is only 1 column; a line needs a token and a label, separated by a tab or spaces${hint}`;
    throw new InputError(reason, { file: options.file, line: layout.line });
  }
  if (!options.isClustering) {
    refuseTreebank(text, layout, options);
    refuseTitle(text, layout, options);
  }
  const lines = new SplitLines(text, layout.isQuoted ? 0 : layout.width);
  for (let hasMore = true; hasMore; ) {
    const first = lines.number + 1;
    const rows: string[][] = [];
    const labels: string[] = [];
    hasMore = readSequence(lines, layout, options, rows, labels);
    if (rows.length > 0) yield entryOf(first, rows, labels, options);
  }
}

const LABEL_RULE = { format: 'column', fits: fitsLabel };

const cannotHold = (what: string, value: unknown): string =>
  `a column file cannot hold the ${what} ${describe(value)}; use jsonl`;

function layoutToAnswer(opening: string, model: Predictor, options: FormatOptions): Layout {
  const { columns = 1, labels } = model;
  const layout = findLayout(opening, options, model) ?? { width: columns, line: 1 };
  const mayBeWider = options.layout?.usedColumns !== undefined;
  if (!mayBeWider && layout.width === columns + 1) refuseTitle(opening, layout, options, labels);
  else if (mayBeWider ? layout.width < columns : layout.width !== columns) {
    throw new InputError(
      `the model reads ${count(columns, 'column')}, which a label may follow, but this line has ` +
        `${layout.width}; a column file has one token on each line, and no titles or comments`,
      { file: options.file, line: layout.line },
    );
  }
  return layout;
}

function joinCells(usual: string, cells: readonly string[], added: readonly string[]): string {
  const separator = added.some((cell) => cell.includes(' ')) ? '\t' : usual;
  return `${cells.join(separator)}${separator}${added.join(separator)}\n`;
}

function questionOf({ line, rows }: Block, input: unknown, separator: string, file?: string): Question {
  const origin = { file, lineOf: (position = 0): number => line + position, rule: LABEL_RULE };
  return question(input, origin, ({ labels, marginals, rank, note }, model) => {
    const lines = rows.map((cells, i) =>
      joinCells(separator, cells, [labels[i], ...showMarginals(model, marginals?.[i])]),
    );
    return (note ? `${rank === 1 ? '' : '\n'}# ${note}\n` : '') + lines.join('');
  });
}

function answer(model: Predictor, options: FormatOptions, emit: Emit): LineParser {
  const { columns = 1 } = model;
  return afterOpening(openingEnd(model, options), (opening) => {
    const layout = layoutToAnswer(opening, model, options);
    let isTabbed = layout.width === 1 || opening.includes('\t');
    const { add, end } = blockParser(layout, columns, options, (block) => {
      const { rows, boundary } = block;
      const usual = isTabbed ? '\t' : ' ';
      const input = rows.map((cells) => cells.slice(0, model.columns));
      if (rows.length > 0) emit(questionOf(block, input, usual, options.file));
      if (boundary === undefined) return;
      // conlleval wants as many columns in a document mark as in any other line.
      const mark = (): string[] =>
        Array.from({ length: layout.width }, (_, column) => boundary[column] ?? 'O');
      emit(boundary.length === 0 ? '\n' : joinCells(usual, mark(), ['O']));
    });
    return {
      add(line, number) {
        isTabbed ||= line.includes('\t');
        add(line, number);
      },
      end,
    };
  });
}

export const columns: Format = {
  name: 'columns',
  extensions: [],
  defaultStructure: 'tagger',
  structures: ['tagger'],
  read,
  answer,
};

/** As without `partial`, but labels may be open. */
export function readColumns(text: string, options: PartialOptions): Iterable<Example<string[][], Choice[]>>;
/**
 * The sequences of a CoNLL or CRF++ column file, as examples for `tagger()`: a token a line, its label last,
 * an empty line between sequences. They are parsed as they are pulled, and can be iterated more than once.
 * A line that cannot be read throws an `InputError` with its number.
 */
export function readColumns(text: string, options?: ReadOptions): Iterable<Example<string[][], string[]>>;
export function readColumns(text: string, options: FormatOptions = {}): Iterable<Sequence> {
  return examplesOf(text, checkReadOptions(options, partialOptions), read);
}

function writeRow(cells: readonly string[], label: string, width: number): string {
  if (cells.length !== width) {
    throw new InputError(`this token has ${count(cells.length, 'column')}, but the first has ${width}`);
  }
  for (const cell of cells) {
    if (typeof cell !== 'string' || !fitsCell(cell)) throw new InputError(cannotHold('token', cell));
  }
  if (isBoundary(cells)) throw new InputError(cannotHold('token', cells[0] ?? cells));
  if (typeof label !== 'string' || !fitsLabel(label)) throw new InputError(cannotHold('label', label));
  // A reader drops a byte-order mark that starts a line.
  return `${cells[0].startsWith('\uFEFF') ? ' ' : ''}${cells.join('\t')}\t${label}\n`;
}

/**
 * Labelled sequences as a tab-separated column file. Only `input` and `output` are written. What the format
 * cannot hold, such as an empty sequence or a token with a line break, throws an `InputError`.
 */
export function writeColumns(
  examples: Iterable<Example<readonly (string | readonly string[])[], readonly string[]>>,
): string {
  checkIterable(examples, 'examples', false);
  let width: number | undefined;
  return writeEach(examples, 'example', ({ input, output }) => {
    if (!Array.isArray(input) || !Array.isArray(output) || input.length !== output.length)
      throw new InputError('input and output must be arrays of the same length');
    if (input.length === 0) throw new InputError('a column file cannot hold an empty sequence');
    const rows = writeEach(input, 'position', (token, position) => {
      const cells: readonly string[] = Array.isArray(token) ? token : [token];
      width ??= cells.length;
      return writeRow(cells, output[position], width);
    });
    return `${rows}\n`;
  });
}
