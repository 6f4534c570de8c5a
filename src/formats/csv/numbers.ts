// Numbers as spreadsheets write them: with a decimal point or comma, in groups of three digits, and with a unit.
import { parseDecimal } from '../../base/decimals';
import { plain } from '../shared/spellings';

export type DecimalMark = 'point' | 'comma';

export const MARKS: readonly DecimalMark[] = ['point', 'comma'];

/** The value of a cell with each decimal mark, of which at least one fits. */
export interface Amount extends Readonly<Record<DecimalMark, number | undefined>> {
  /** Such as `$`, `%` or `kg`, or else `''`. */
  readonly unit: string;
}

const LONGEST_CELL = 64;

const GROUPED: Record<DecimalMark, RegExp> = {
  point: /^[1-9]\d{0,2}([, '’])\d{3}(\1\d{3}){0,5}(\.\d*)?$/,
  comma: /^[1-9]\d{0,2}([. '’])\d{3}(\1\d{3}){0,5}(,\d*)?$/,
};

const CURRENCY = String.raw`[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF`;
const IS_CURRENCY = new RegExp(`^(${CURRENCY})$`, 'u');
/** A word needs a space before it, or to be a common unit, since `12A` and `11th` are no amounts. */
const UNIT = String.raw`${CURRENCY}|[%‰]|°[CF]?|[mk]?g|[mck]?m|m?l|m?s|[kMGT]B|lbs?|(?<= )\p{L}[\p{L}/23]*`;
const AMOUNT = new RegExp(
  String.raw`^([+-]?)(?:(${CURRENCY}) ?(-?))?([\d.,](?:[\d.,'’ ]*[\d.])?(?:[eE][+-]?\d+)?)(-?)(?: ?(${UNIT}))?$`,
  'u',
);

/** A leading zero, a phone number, or more digits than a double holds. */
const CODE = /^(0\d[\d. ]*|\+(\d ?){7,}|\d{16,})$/;

export const isCode = (cell: string): boolean => CODE.test(cell);
export const isCurrency = (unit: string): boolean => IS_CURRENCY.test(unit);

function valueWith(mark: DecimalMark, digits: string, sign: number): number | undefined {
  const separator = GROUPED[mark].exec(digits)?.[1];
  const bare = separator === undefined ? digits : digits.replaceAll(separator, '');
  if (mark === 'comma' && bare.includes('.')) return undefined;
  const value = parseDecimal(mark === 'point' ? bare : bare.replace(',', '.'));
  return value === undefined ? undefined : sign * value;
}

/** Accountants write a negative number as `(5)` or `5-`. */
export function amountIn(cell: string): Amount | undefined {
  if (cell.length > LONGEST_CELL) return undefined;
  const signed = plain(cell)
    .replace('−', '-')
    .replace(/^\((.*)\)$/, '-$1');
  const match = AMOUNT.exec(signed);
  if (match === null) return undefined;
  const [, first, before, second = '', digits, last, after] = match;
  const signs = first + second + last;
  if (signs.length > 1 || (before && after)) return undefined;
  const unit = before ?? after ?? '';
  const [point, comma] = MARKS.map((mark) => valueWith(mark, digits, signs === '-' ? -1 : 1));
  if (point === undefined && comma === undefined) return undefined;
  // Where prices start with these signs, a comma is between thousands.
  const isGrouped = /^[$£¥]$/.test(before ?? '') && point !== undefined && digits.includes(',');
  return { unit, point, comma: isGrouped ? undefined : comma };
}
