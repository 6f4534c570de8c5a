// What each column of a table means. Training files decide it, and later files are held to it.
import { InputError } from '../../bindings/errors';
import { suggest } from '../structures/option-specs';
import { describe } from '../structures/values';
import { type DecimalMark, isMissing, isNumber, isQuantity } from './csv-numbers';
import type { Table } from './csv-table';
import { provenMark } from './csv-values';
import type { DataLayout, FormatOptions } from './types';

export interface Column {
  readonly name: string;
  readonly type: 'number' | 'text';
  /** For numbers, whether training met a missing one. */
  readonly hasGaps?: boolean;
}

export interface CsvLayout extends DataLayout {
  readonly labelColumn: string;
  readonly columns: readonly Column[];
  /** The mark that the training files were seen to use. */
  readonly decimal?: DecimalMark;
}

/** A table with the index of each named column. */
export interface NamedTable extends Table {
  readonly indices: ReadonlyMap<string, number>;
  /** For each column that has been looked at, the marks under which all of its numbers can be read. */
  readonly marks: (readonly DecimalMark[] | undefined)[];
}

interface Cell {
  readonly text: string;
  readonly file?: string;
  readonly line: number;
}

const atHeader = ({ file, header }: Table, reason: string): InputError =>
  new InputError(reason, { file, line: header.line });

/** A first column without a name holds row names, as R and pandas write them, and is left out. */
export function nameColumns(table: Table): NamedTable {
  const indices = new Map<string, number>();
  for (const [index, name] of table.header.cells.entries()) {
    if (indices.has(name)) {
      throw atHeader(
        table,
        `two columns are named ${describe(name)}; the first row must be a header of names`,
      );
    }
    if (name !== '') indices.set(name, index);
    else if (index > 0 && table.rows.some(({ cells }) => cells[index] !== '')) {
      throw atHeader(table, `column ${index + 1} has no name; the first row must be a header of names`);
    }
  }
  return { ...table, indices, marks: [] };
}

export function indexOf(table: NamedTable, name: string, role: string): number {
  const index = table.indices.get(name);
  if (index !== undefined) return index;
  throw atHeader(
    table,
    `there is no column ${describe(name)} ${role}; ${suggest(name, [...table.indices.keys()])}`,
  );
}

/** Refuses a first row that has a number wherever the next has one, and a label or a fraction of its own. */
function refuseHeaderless(table: NamedTable, label: number): void {
  const { header, rows } = table;
  const hasName = header.cells.some(
    (name, index) => !isNumber(name) && isNumber(rows[0]?.cells[index] ?? ''),
  );
  const hasFraction = header.cells.some((name) => isNumber(name) && /[.,]/.test(name));
  if (hasName || !(hasFraction || rows.some(({ cells }) => cells[label] === header.cells[label]))) return;
  throw atHeader(table, 'this row looks like data; put a header with the names of the columns above it');
}

function classify(tables: readonly NamedTable[], name: string, known?: Column): Column {
  if (known?.type === 'text') return known;
  let number: Cell | undefined;
  let text: Cell | undefined;
  let [numbers, texts, quantities, hasGaps] = [0, 0, 0, known?.hasGaps ?? false];
  for (const table of tables) {
    const index = indexOf(table, name, 'as in the other training data');
    for (const { line, cells } of table.rows) {
      const cell = cells[index];
      if (isNumber(cell)) {
        number ??= { text: cell, file: table.file, line };
        numbers++;
      } else if (isMissing(cell)) hasGaps = true;
      else {
        text ??= { text: cell, file: table.file, line };
        texts++;
        if (isQuantity(cell)) quantities++;
      }
    }
  }
  if (known || (number && !text)) return { name, type: 'number', hasGaps };
  const remedy = 'or, if its values are categories, list it in --text-columns (textColumns)';
  if (number && text) {
    const [odd, usual] = texts <= numbers ? [text, number] : [number, text];
    throw new InputError(
      `the column ${describe(name)} mixes numbers with text: ${describe(odd.text)} here and ` +
        `${describe(usual.text)} on line ${usual.line}${usual.file === odd.file ? '' : ` of ${usual.file}`}; ` +
        `correct the cell, leave it empty ${remedy}`,
      { file: odd.file, line: odd.line },
    );
  }
  if (text && 2 * quantities > texts) {
    throw new InputError(
      `the column ${describe(name)} has amounts such as ${describe(text.text)}; write plain numbers ${remedy}`,
      { file: text.file, line: text.line },
    );
  }
  return { name, type: 'text' };
}

/** The inputs of some tables. Columns of `known` keep their type. */
export function classifyColumns(
  tables: readonly NamedTable[],
  { labelColumn, textColumns = [] }: FormatOptions,
  known: readonly Column[] = [],
): Column[] {
  const fixed = new Map(known.map((column) => [column.name, column]));
  for (const name of textColumns) {
    indexOf(tables[0], name, 'to read as text');
    if (!fixed.has(name)) fixed.set(name, { name, type: 'text' });
  }
  const names = new Set([
    ...known.map(({ name }) => name),
    ...tables.flatMap(({ indices }) => [...indices.keys()]),
  ]);
  return [...names]
    .filter((name) => name !== labelColumn)
    .map((name) => classify(tables, name, fixed.get(name)));
}

/** The layout of labelled tables, of which there is at least one. */
export function learnColumns(tables: readonly NamedTable[], options: FormatOptions): CsvLayout {
  const earlier = options.layout as CsvLayout | undefined;
  const names = [...tables[0].indices.keys()];
  if (names.length === 1) {
    const reason =
      'there is only 1 column; separate the inputs and the label with commas, semicolons or tabs';
    throw atHeader(tables[0], reason);
  }
  const labelColumn = options.labelColumn ?? earlier?.labelColumn ?? names[names.length - 1];
  for (const table of tables) refuseHeaderless(table, indexOf(table, labelColumn, 'for the labels'));
  const columns = classifyColumns(tables, { ...options, labelColumn }, earlier?.columns);
  const decimal = options.decimal ?? provenMark(tables[0], columns) ?? earlier?.decimal;
  return { format: 'csv', labelColumn, columns, ...(decimal && { decimal }) };
}
