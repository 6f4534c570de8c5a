// Numbers as spreadsheets write them, with a decimal point or comma and perhaps in groups of three digits.
import { parseDecimal } from './numbers';

export type DecimalMark = 'point' | 'comma';

export const MARKS: readonly DecimalMark[] = ['point', 'comma'];

/** Most cells are as simple as this, and skip the slower steps. */
const PLAIN: Record<DecimalMark, RegExp> = { point: /^-?\d+(\.\d+)?$/, comma: /^-?\d+(,\d+)?$/ };

const GROUPED: Record<DecimalMark, RegExp> = {
  point: /^[+-]?[1-9]\d{0,2}([, '’\u00A0\u202F])\d{3}(\1\d{3}){0,5}(\.\d*)?$/,
  comma: /^[+-]?[1-9]\d{0,2}([. '’\u00A0\u202F])\d{3}(\1\d{3}){0,5}(,\d*)?$/,
};

const FULL_WIDTH = /[＋-９]+/g;

/** What R, pandas, Weka, databases and spreadsheets write for a missing number. */
const MISSING = /^(|na|n\/a|#n\/a|nan|null|none|\?|-|–|—)$/i;

export const isMissing = (cell: string): boolean => MISSING.test(cell.trim());

/** The value of a cell if `mark` is the decimal mark, or `undefined` if it is then no number. */
export function readNumber(cell: string, mark: DecimalMark): number | undefined {
  if (PLAIN[mark].test(cell)) return Number(mark === 'point' ? cell : cell.replace(',', '.'));
  const signed = cell
    .trim()
    .replace(/^−/, '-')
    .replace(FULL_WIDTH, (run) => run.normalize('NFKC'));
  const separator = GROUPED[mark].exec(signed)?.[1];
  const digits = separator === undefined ? signed : signed.replaceAll(separator, '');
  if (mark === 'point') return parseDecimal(digits);
  return digits.includes('.') ? undefined : parseDecimal(digits.replace(',', '.'));
}

export const fitsMark = (cell: string, mark: DecimalMark): boolean =>
  PLAIN[mark].test(cell) || readNumber(cell, mark) !== undefined;

export const isNumber = (cell: string): boolean => fitsMark(cell, 'point') || fitsMark(cell, 'comma');

/** Whether a cell is a number but for a currency, a percent sign or an accountant's brackets. */
export const isQuantity = (cell: string): boolean =>
  isNumber(cell.replace(/[\p{Sc}%()]|\b(USD|EUR|GBP|CHF)\b/gu, ''));
