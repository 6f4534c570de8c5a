import { stringify } from 'csv-stringify/browser/esm/sync';
import { InputError } from '../../bindings/errors';
import { checkOptions, type OptionSpecs } from '../structures/option-specs';
import type { Example } from '../structures/types';
import { describe } from '../structures/values';
import { ask, showFigure } from './answers';
import {
  type CsvLayout,
  classifyColumns,
  indexOf,
  learnColumns,
  type NamedTable,
  nameColumns,
} from './csv-columns';
import { isNumber, MARKS } from './csv-numbers';
import { parseTable } from './csv-table';
import { provenMark, rowReader } from './csv-values';
import { examplesOf } from './examples';
import { fileOption, labelColumnOption } from './format-options';
import { wholeText } from './stream';
import type { Entry, Format, FormatOptions, Predictor, ReadOptions, Source } from './types';

/** The options of `readCsv`. */
export interface CsvOptions extends ReadOptions {
  /** The name of the column that holds the labels. The default is the last. */
  readonly labelColumn?: string;
  /** Columns whose values are categories, even those that look like numbers. */
  readonly textColumns?: readonly string[];
  /** The decimal mark, for a file whose numbers leave it open. */
  readonly decimal?: 'point' | 'comma';
  /** The text of the training file, whose columns this one must have, with the same types. */
  readonly like?: string;
}

type Instance = Example<Record<string, number | string>, string>;

const csvOptions: OptionSpecs = {
  labelColumn: labelColumnOption,
  textColumns: {
    type: 'labels',
    help: 'csv columns whose values are categories, even if they look like numbers',
  },
  decimal: {
    type: 'choice',
    choices: MARKS,
    help: 'the decimal mark, for a csv file whose numbers leave it open',
  },
};

function openTable(source: Source): NamedTable | undefined {
  const table = parseTable(source);
  return table && nameColumns(table);
}

/** The tables that a layout was learned from, by their text. Each waits for `read`, which need not parse it again. */
const unread = new WeakMap<object, Map<string, NamedTable | undefined>>();

function learnLayout(sources: readonly Source[], options: FormatOptions): CsvLayout {
  const opened = sources.map(openTable);
  const tables = opened.filter((table) => table !== undefined);
  if (tables.length === 0) throw new InputError('there are no examples', { file: sources[0].file });
  const layout = learnColumns(tables, options);
  unread.set(layout, new Map(sources.map(({ text }, index) => [text, opened[index]])));
  return layout;
}

function takeTable(text: string, { file, layout }: FormatOptions): NamedTable | undefined {
  const tables = layout && unread.get(layout);
  const table = tables?.get(text);
  tables?.delete(text);
  return table ? { ...table, file } : openTable({ file, text });
}

function inputsOf(
  table: NamedTable,
  layout: Pick<CsvLayout, 'columns' | 'decimal'>,
  options: FormatOptions,
): ReturnType<typeof rowReader> {
  const indices = layout.columns.map(({ name }) => indexOf(table, name, 'as in the training data'));
  return rowReader(table, layout, indices, options.decimal);
}

function* read(text: string, options: FormatOptions): Generator<Entry<Instance>> {
  const { file } = options;
  const table = takeTable(text, options);
  if (table === undefined) return;
  const layout = (options.layout as CsvLayout | undefined) ?? learnColumns([table], options);
  const labelColumn = options.labelColumn ?? layout.labelColumn;
  const label = indexOf(table, labelColumn, 'for the labels');
  const inputOf = inputsOf(table, layout, options);
  for (const row of table.rows) {
    const { line, cells } = row;
    if (cells[label].trim() === '') {
      throw new InputError(`the label, in the column ${describe(labelColumn)}, is empty`, { file, line });
    }
    yield { example: { input: inputOf(row), output: cells[label] }, lineOf: (): number => line };
  }
}

/** A spreadsheet would run text that starts like a formula, so that gets an apostrophe. A number is no formula. */
function writeRows(rows: readonly (readonly string[])[], delimiter: string): string {
  const cast = (value: string): string | { value: string; escape_formulas: true } =>
    /^(\w|[+-]?$)/.test(value) || (value === value.trim() && isNumber(value))
      ? value
      : { value, escape_formulas: true };
  return stringify([...rows], { delimiter, quoted_match: /^\s|\s$|[,;\t\r]/, cast: { string: cast } });
}

function answerHeader({ header, indices }: NamedTable, model: Predictor): string[] {
  const added = [
    'prediction',
    ...(model.nBest ? ['rank', 'score'] : []),
    ...(model.marginals ? model.labels.map((label) => `p(${label})`) : []),
  ];
  const unused = (name: string): string => {
    let copy = 1;
    while (indices.has(copy === 1 ? name : `${name} ${copy}`)) copy++;
    return copy === 1 ? name : `${name} ${copy}`;
  };
  return [...header.cells, ...added.map(unused)];
}

function* answer(text: string, model: Predictor, options: FormatOptions): Generator<string> {
  const { file } = options;
  const table = openTable({ file, text });
  if (table === undefined) return;
  const layout = (options.layout as CsvLayout | undefined) ?? { columns: classifyColumns([table], options) };
  const inputOf = inputsOf(table, layout, options);
  const mark = options.decimal ?? provenMark(table, layout.columns);
  const show = (value: number): string => showFigure(value).replace('.', mark === 'comma' ? ',' : '.');
  yield writeRows([answerHeader(table, model)], table.delimiter);
  for (const row of table.rows) {
    const { ranks, marginals } = ask(model, inputOf(row), { file, lineOf: (): number => row.line });
    const probabilities = marginals ? model.labels.map((label) => show(marginals[0][label])) : [];
    const rows = ranks.map(({ labels, score }, index) => [
      ...row.cells,
      labels[0],
      ...(score === undefined ? [] : [String(index + 1), show(score)]),
      ...probabilities,
    ]);
    yield writeRows(rows, table.delimiter);
  }
}

export const csv: Format = {
  name: 'csv',
  extensions: ['.csv'],
  defaultStructure: 'multiclass',
  structures: ['multiclass'],
  options: csvOptions,
  learnLayout,
  read,
  answer: wholeText(answer),
};

/**
 * The rows of a table with a header, as examples for `multiclass()`. An input is an object keyed by column, with
 * numbers, text as categories, and `''` for a missing number. Cells are separated by commas, semicolons or tabs.
 * The examples can be iterated more than once. What cannot be read throws an `InputError` with its line.
 */
export function readCsv(
  text: string,
  options: CsvOptions = {},
): Iterable<Example<Record<string, number | string>, string>> {
  const specs: OptionSpecs = { file: fileOption, ...csvOptions, like: { type: 'text', help: '' } };
  const { like, ...rest }: CsvOptions = checkOptions(options, specs);
  return examplesOf(text, () => {
    const layout = like === undefined ? undefined : learnLayout([{ file: 'like', text: like }], rest);
    return read(text, { ...rest, layout });
  });
}
