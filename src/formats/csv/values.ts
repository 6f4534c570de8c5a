// The cells of a table as features, once the type of each column is known.

import { InputError, locate } from '../../../bindings/errors';
import { describe } from '../../base/values';
import { declareCategories } from '../../structures/shared/features/declared';
import { saysMissing } from '../../structures/shared/features/fields';
import { numberIn } from '../../text/numerals';
import { respelling } from '../shared/spellings';
import { datesIn, ORDERS } from './dates';
import type { Column, ColumnLayout } from './layout';
import { amountIn, type DecimalMark, isCurrency } from './numbers';
import type { ColumnProfile, TableProfile } from './profile';
import type { Row } from './rows';

export type CsvInput = Record<string, number | string | null>;

type CellReader = (cell: string) => number | string | null;

/** A cell that can be read in two ways, which a later row may settle. */
export class AmbiguousCell extends InputError {}

/** `1,234` is a little over 1 or over 1000. A `sure` mark settles that; a `usual` one only if it is the cell's. */
interface Marks {
  readonly sure?: DecimalMark;
  readonly usual?: DecimalMark;
}

const found = (name: string, cell: string): string =>
  `the column ${describe(name)} has ${cell === '' ? 'an empty cell' : describe(cell)}`;

function neededMark(name: string, { needs: { point, comma } }: ColumnProfile): DecimalMark | undefined {
  if (!point || !comma) return (point && 'point') ?? (comma && 'comma');
  throw new InputError(
    `the column ${describe(name)} has a decimal comma in ${describe(comma.text)}, but a decimal point in ` +
      `${describe(point.text)} on line ${point.line}; use one of them`,
    { file: comma.file, line: comma.line },
  );
}

function readGap(cell: string, { name, hasGaps }: Column): '' | null {
  if (!saysMissing(cell))
    throw new InputError(`${found(name, cell)}, but holds numbers in the training data`);
  if (hasGaps === false)
    throw new InputError(`${found(name, cell)}, but has no missing values in the training data; fill it in`);
  return hasGaps ? '' : null;
}

function readAmount(cell: string, column: Column, { sure, usual }: Marks): number | '' | null {
  const { name, unit = '' } = column;
  const amount = amountIn(cell);
  if (amount === undefined) return readGap(cell, column);
  const { point, comma } = amount;
  // Among percentages, a bare 0.5 may be a half or half a percent.
  const fits = amount.unit === '' ? unit !== '%' || point === 0 : unit === '' && isCurrency(amount.unit);
  if (amount.unit !== unit && !fits) {
    const units = unit === '' ? 'have no unit' : `are in ${unit}`;
    throw new InputError(`${found(name, cell)}, but its numbers ${units} in the training data`);
  }
  const written = cell.includes(',') ? 'comma' : 'point';
  const hasTwoValues = point !== undefined && comma !== undefined && point !== comma;
  if (hasTwoValues && sure === undefined && usual !== written) {
    throw new AmbiguousCell(
      `${describe(cell)} in the column ${describe(name)} is ${point} with a decimal point and ${comma} with a ` +
        'decimal comma; say which with --decimal point or --decimal comma',
    );
  }
  const value = sure ? amount[sure] : (amount[written] ?? point ?? comma);
  if (value !== undefined && Number.isFinite(value)) return value;
  throw new InputError(`${found(name, cell)}, which is no finite number with a decimal ${sure ?? written}`);
}

/** Plain numbers, which are most cells, skip the slower steps. */
function numberReader(column: Column, marks: Marks): CellReader {
  const slowly: CellReader = (cell) => readAmount(cell, column, marks);
  if (column.unit === '%') return slowly;
  if ((marks.sure ?? marks.usual) === 'point') return (cell) => numberIn(cell) ?? slowly(cell);
  if (marks.sure === undefined)
    return (cell) => (/[.,]/.test(cell) ? undefined : numberIn(cell)) ?? slowly(cell);
  return (cell) => (cell.includes('.') ? undefined : numberIn(cell.replace(',', '.'))) ?? slowly(cell);
}

function dateReader({ name, order: trained }: Column, { needs }: ColumnProfile): CellReader {
  const needed = ORDERS.filter((order) => needs[order]);
  const order = needed.length === 0 ? trained : needed.length === 1 ? needed[0] : undefined;
  return (cell) => {
    if (saysMissing(cell)) return null;
    const dates = datesIn(cell);
    if (dates === undefined)
      throw new InputError(
        `${found(name, cell)}, but holds dates in the training data; write it like 2024-01-31`,
      );
    const [one, other] = new Set(Object.values(dates).filter((date) => date !== undefined));
    if (other === undefined) return one;
    if (order !== undefined) return dates[order] as string;
    throw new AmbiguousCell(`${found(name, cell)}, which is ${one} or ${other}; write it as one of these`);
  };
}

/** Makes the features of a row. The column settles how its cells are written, or else the file, or else training. */
export function rowReader(
  profile: TableProfile,
  { columns, decimal: trained }: ColumnLayout,
  declared?: DecimalMark,
): (row: Row) => CsvInput {
  const { table } = profile;
  const { delimiter } = table.head;
  const indices = columns.map(({ name }) => table.indexOf(name, 'as in the training data'));
  const proven = profile.provenMark(columns);
  // Between commas, a quoted "1,5" says little about the other columns.
  const ofFile = proven === 'comma' && delimiter === ',' ? undefined : proven;
  const usual = trained ?? (delimiter === ';' ? undefined : 'point');
  const readers = columns.map((column, i): CellReader => {
    const seen = profile.columns[indices[i]];
    if (column.type === 'date') return dateReader(column, seen);
    if (column.type === 'text') return column.values ? respelling(column.values) : String;
    const asTrained = column.isGrouped && (trained === 'comma') === (delimiter === ';') ? trained : undefined;
    return numberReader(column, {
      sure: declared ?? neededMark(column.name, seen) ?? ofFile ?? asTrained,
      usual,
    });
  });
  const names = columns.map(({ name }) => name);
  const categories = names.filter(
    (_, i) => columns[i].type === 'text' && profile.columns[indices[i]].units.size > 0,
  );
  // A copy has every name as its own key, so that assigning to `__proto__` is like any other assignment.
  const blank: CsvInput = Object.fromEntries(names.map((name) => [name, null]));
  return ({ line, cells }) => {
    try {
      const input = { ...blank };
      for (let i = 0; i < names.length; i++) input[names[i]] = readers[i](cells[indices[i]].trim());
      return declareCategories(input, categories);
    } catch (error) {
      const place = { file: table.file, line };
      throw error instanceof AmbiguousCell ? new AmbiguousCell(error.reason, place) : locate(error, place);
    }
  };
}
