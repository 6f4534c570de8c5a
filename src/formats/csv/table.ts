// A table: the names of its columns, and rows that are all as wide.

import { InputError } from '../../../bindings/errors';
import { suggest } from '../../base/option-specs';
import { count, describe } from '../../base/values';
import { saysMissing } from '../../structures/shared/features/fields';
import type { FormatOptions } from '../format';
import { isFilled } from '../shared/cells';
import { nameFinder } from '../shared/spellings';
import { findExpectedHead, findHead, type Head, rowKey, SAMPLED_ROWS, type Sample, TOP_ROWS } from './header';
import type { CsvLayout } from './layout';
import { type Row, RowSplitter } from './rows';

const SAMPLED_CHARACTERS = 1 << 20;

/** The name of a column in a file without a header. */
const unnamedColumn = (index: number): string => `column${index + 1}`;

function refuseBrokenQuotes(file: string | undefined, { brokenLine: line }: RowSplitter): void {
  const reason = 'a cell that starts with a quote must end with one, and write any quote inside it as ""';
  if (line !== undefined) throw new InputError(reason, { file, line });
}

export class Table {
  readonly names: readonly string[];
  /** The index of each named column. A first one without a name holds row names, as R and pandas write them. */
  readonly indices = new Map<string, number>();
  readonly find: (name: string) => number | undefined;
  /** Files that were joined end to end repeat their titles and header. */
  readonly #repeats: ReadonlySet<string>;
  readonly #repeatStarts: ReadonlySet<string>;

  constructor(
    readonly file: string | undefined,
    readonly head: Head,
    names?: readonly string[],
  ) {
    const { first, hasHeader, above } = head;
    this.names = names ?? first.cells.map((cell, index) => (hasHeader ? cell.trim() : unnamedColumn(index)));
    for (const [index, name] of this.names.entries()) {
      if (this.indices.has(name))
        throw this.error(`two columns are named ${describe(name)}; the first row must be a header of names`);
      if (name !== '') this.indices.set(name, index);
    }
    this.find = nameFinder(this.indices);
    const repeats = hasHeader && first.cells.length > 1 ? [...above, first] : above;
    this.#repeats = new Set(repeats.map(rowKey));
    this.#repeatStarts = new Set(repeats.map(({ cells }) => cells[0].trim().toLowerCase()));
  }

  /** An error about the header. */
  error(reason: string): InputError {
    return new InputError(reason, { file: this.file, line: this.head.first.line });
  }

  indexOf(name: string, role: string): number {
    const index = this.find(name);
    if (index !== undefined) return index;
    const hint = this.head.hasHeader
      ? suggest(name, [...this.indices.keys()])
      : `this row looks like data, not like a header, and has ${count(this.names.length, 'cell')}`;
    throw this.error(`there is no column ${describe(name)} ${role}; ${hint}`);
  }

  /** The rows that hold data, each as wide as the header. */
  body(rows: readonly Row[]): Row[] {
    const { first, hasHeader } = this.head;
    const body: Row[] = [];
    for (const row of rows) {
      if (row.line < first.line + Number(hasHeader)) continue;
      const start = row.cells[0].trim().toLowerCase();
      if (this.#repeatStarts.has(start) && this.#repeats.has(rowKey(row))) continue;
      if (hasHeader && this.#isReordered(row)) {
        const reason = 'this row repeats the header in another order; give the parts as separate files';
        throw new InputError(reason, { file: this.file, line: row.line });
      }
      if (row.cells.length === this.names.length) body.push(row);
      else if (start !== '```') body.push(this.#fit(row));
    }
    return body;
  }

  #isReordered({ cells }: Row): boolean {
    const isName = (cell: string): boolean => this.indices.has(cell.trim());
    return (
      cells.length > 2 &&
      cells.every(isName) &&
      new Set(cells).size === this.names.length &&
      !/^\d/.test(cells[0])
    );
  }

  #fit({ line, cells }: Row): Row {
    const { names, head, file } = this;
    // A delimiter at the end of some lines adds only empty cells.
    if (![...cells.slice(names.length), ...head.first.cells.slice(cells.length)].some(isFilled))
      return { line, cells: names.map((_, column) => cells[column] ?? '') };
    // Below a single name, a comma can only be part of the cell.
    if (names.length === 1 && head.hasHeader) return { line, cells: [cells.join(head.delimiter)] };
    const hint =
      cells.length > names.length
        ? `a cell that holds ${describe(head.delimiter)} needs quotes, and a title above the header may fill only one cell`
        : 'a missing value needs an empty cell, and comments and notes cannot follow the header';
    const model = `the ${head.hasHeader ? 'header' : 'row'} on line ${head.first.line}`;
    const reason = `this row has ${count(cells.length, 'cell')}, but ${model} has ${names.length}; ${hint}`;
    throw new InputError(reason, { file, line });
  }
}

/** Where training had no header, columns go by their places, and the label's may be left out. */
function byPlace(file: string | undefined, head: Head, { columns, labelColumn }: CsvLayout): Table {
  const inputs = columns.map(({ name }) => name);
  const cells = head.first.cells.map((cell) => cell.trim());
  const isLabelLast = labelColumn === unnamedColumn(inputs.length);
  const hasLabel = cells.length > inputs.length && (!isLabelLast || cells[inputs.length] !== '');
  const order = hasLabel ? [...inputs, labelColumn].map((_, index) => unnamedColumn(index)) : inputs;
  const names = cells.map((_, index) => order[index] ?? '');
  const numbers = columns
    .filter(({ type }) => type === 'number')
    .map(({ name }) => cells[names.indexOf(name)]);
  const hasHeader = numbers.length > 0 && numbers.every((cell) => /^\p{L}/u.test(cell) && !saysMissing(cell));
  return new Table(file, { ...head, hasHeader }, names);
}

/** Turns blocks of whole lines into the rows of a table, as soon as enough has come to know its head. */
export class TableReader {
  #splitter: RowSplitter | undefined;
  #top = '';
  #lines = 0;

  /** `table` is given if an earlier pass over the same text has found it. */
  constructor(
    private readonly options: FormatOptions,
    public table?: Table,
  ) {}

  read(block: string, isLast: boolean): Row[] {
    if (this.table === undefined) {
      this.#top += block;
      if (isLast || isFilled(block))
        this.table = this.#findTable({ text: this.#top, isWhole: isLast }, block);
      return this.table ? this.read(this.#top, isLast) : [];
    }
    this.#splitter ??= new RowSplitter(this.table.head.delimiter);
    const rows = this.table.body(this.#splitter.split(block, isLast));
    refuseBrokenQuotes(this.table.file, this.#splitter);
    return rows;
  }

  #findTable(sample: Sample, block: string): Table | undefined {
    const { file, labelColumn } = this.options;
    const layout = this.options.layout as CsvLayout | undefined;
    const known = layout && this.#lines <= TOP_ROWS && findExpectedHead(sample, layout);
    if (known) return known.hasHeader ? new Table(file, known) : byPlace(file, known, layout);
    this.#lines += block.match(/\S[^\r\n]*/g)?.length ?? 0;
    const isEnough =
      this.#lines >= SAMPLED_ROWS || (this.#lines > TOP_ROWS && sample.text.length > SAMPLED_CHARACTERS);
    if (!sample.isWhole && !isEnough) return undefined;
    const head = findHead(sample, labelColumn);
    if (head?.hasHeader === false && layout?.hasHeader === false) {
      const reason = `this row has ${count(head.first.cells.length, 'cell')}, but the training data has ${count(layout.columns.length, 'input')} and a label`;
      throw new InputError(reason, { file, line: head.first.line });
    }
    if (head !== undefined) return new Table(file, head);
    const splitter = new RowSplitter(',');
    splitter.split(sample.text, true);
    refuseBrokenQuotes(file, splitter);
    return undefined;
  }
}
