// The cells of a table as features, once the type of each column is known.
import { InputError, locate } from '../../bindings/errors';
import { describe } from '../structures/values';
import type { Column, CsvLayout, NamedTable } from './csv-columns';
import { type DecimalMark, fitsMark, isMissing, isNumber, MARKS, readNumber } from './csv-numbers';
import type { Row } from './csv-table';

function possibleMarks({ rows, marks }: NamedTable, index: number): readonly DecimalMark[] {
  marks[index] ??= MARKS.filter((mark) =>
    rows.every(({ cells }) => fitsMark(cells[index], mark) || !isNumber(cells[index])),
  );
  return marks[index];
}

/** The decimal mark that some column of numbers needs, unless another needs the other. */
export function provenMark(table: NamedTable, columns: readonly Column[]): DecimalMark | undefined {
  const needed = new Set<DecimalMark>();
  for (const { name, type } of columns) {
    const index = table.indices.get(name);
    const marks = type === 'number' && index !== undefined ? possibleMarks(table, index) : [];
    if (marks.length === 1) needed.add(marks[0]);
  }
  return needed.size === 1 ? [...needed][0] : undefined;
}

/** `1,234` is a little over 1 or over 1000. The column settles that, or else the file, or else custom. */
function chooseMark(
  table: NamedTable,
  index: number,
  proven?: DecimalMark,
  usual?: DecimalMark,
): DecimalMark {
  const marks = possibleMarks(table, index);
  if (marks.length === 1) return marks[0];
  const { file, header, rows, delimiter } = table;
  const name = describe(header.cells[index]);
  if (marks.length === 0) {
    const [withPoint, withComma] = (['comma', 'point'] as const).map((other) =>
      rows.find(({ cells }) => isNumber(cells[index]) && !fitsMark(cells[index], other)),
    ) as [Row, Row];
    throw new InputError(
      `the column ${name} has a decimal comma in ${describe(withComma.cells[index])}, but a decimal point in ` +
        `${describe(withPoint.cells[index])} on line ${withPoint.line}; use one of them`,
      { file, line: withComma.line },
    );
  }
  // Between commas, a quoted "1,5" says little about the other columns.
  if (proven === 'point' || (proven === 'comma' && delimiter !== ',')) return proven;
  const notDecimal = { point: /,/, comma: /\./, unknown: /[.,]/ }[usual ?? 'unknown'];
  const row = rows.find(({ cells }) => notDecimal.test(cells[index]) && isNumber(cells[index]));
  if (row === undefined) return usual ?? 'point';
  const cell = row.cells[index];
  throw new InputError(
    `${describe(cell)} in the column ${name} is ${readNumber(cell, 'point')} with a decimal point and ` +
      `${readNumber(cell, 'comma')} with a decimal comma; say which with --decimal point or --decimal comma`,
    { file, line: row.line },
  );
}

function readValue(cell: string, { name, hasGaps }: Column, mark: DecimalMark): number | string {
  const value = readNumber(cell, mark);
  if (value !== undefined && Number.isFinite(value)) return value;
  const found = `the column ${describe(name)} has ${cell === '' ? 'an empty cell' : describe(cell)}`;
  if (isNumber(cell)) throw new InputError(`${found}, which is no finite number with a decimal ${mark}`);
  if (!isMissing(cell)) throw new InputError(`${found}, but holds numbers in the training data`);
  // As a category, a gap gets weights of its own and so is not taken for 0.
  if (hasGaps) return '';
  throw new InputError(`${found}, but has no missing values in the training data; fill it in`);
}

/** Makes the features of a row. `indices` are the places of the layout's columns in this table. */
export function rowReader(
  table: NamedTable,
  { columns, decimal: trained }: Pick<CsvLayout, 'columns' | 'decimal'>,
  indices: readonly number[],
  declared?: DecimalMark,
): (row: Row) => Record<string, number | string> {
  const proven = declared ?? provenMark(table, columns);
  const usual = trained ?? (table.delimiter === ';' ? undefined : 'point');
  const marks = columns.map(({ type }, i) =>
    type === 'text' ? undefined : (declared ?? chooseMark(table, indices[i], proven, usual)),
  );
  // A copy has every name as its own key, so that assigning to `__proto__` is like any other assignment.
  const blank: Record<string, number | string> = Object.fromEntries(columns.map(({ name }) => [name, '']));
  return ({ line, cells }) => {
    try {
      const input = { ...blank };
      for (let i = 0; i < columns.length; i++) {
        const cell = cells[indices[i]];
        const mark = marks[i];
        input[columns[i].name] = mark === undefined ? cell : readValue(cell, columns[i], mark);
      }
      return input;
    } catch (error) {
      throw locate(error, { file: table.file, line });
    }
  };
}
