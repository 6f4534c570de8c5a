// Dates in their usual spellings, so that each day is one value.

export type DateOrder = 'day-first' | 'month-first';

export const ORDERS: readonly DateOrder[] = ['day-first', 'month-first'];

/** The date as `2024-01-31` in each order, of which at least one fits. */
export type Dates = Readonly<Record<DateOrder, string | undefined>>;

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

/** pandas, databases and spreadsheets add this time to a day. */
const MIDNIGHT = /[ T]00?:00(:00(\.0+)?)?Z?$/;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})$/;
const DAY_AND_NAME = /^(\d\d?)[ -]([a-z]{3,9})\.?,?[ -](\d{4})$/i;
const NAME_AND_DAY = /^([a-z]{3,9})\.? (\d\d?),? (\d{4})$/i;

function iso(year: string, month: string, day: string): string | undefined {
  const number = Number(month) || MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
  if (number < 1 || number > 12 || Number(day) < 1 || Number(day) > 31) return undefined;
  return `${year}-${String(number).padStart(2, '0')}-${day.padStart(2, '0')}`;
}

const either = (dayFirst: string | undefined, monthFirst: string | undefined): Dates | undefined =>
  (dayFirst ?? monthFirst) ? { 'day-first': dayFirst, 'month-first': monthFirst } : undefined;

const only = (date: string | undefined): Dates | undefined => either(date, date);

export function datesIn(written: string): Dates | undefined {
  const cell = written.replace(MIDNIGHT, '');
  let match = YEAR_FIRST.exec(cell);
  if (match) return only(iso(match[1], match[3], match[4]));
  match = DAY_AND_NAME.exec(cell);
  if (match) return only(iso(match[3], match[2], match[1]));
  match = NAME_AND_DAY.exec(cell);
  if (match) return only(iso(match[3], match[1], match[2]));
  match = YEAR_LAST.exec(cell);
  if (match === null) return undefined;
  const [, first, separator, second, year] = match;
  const dayFirst = iso(year, second, first);
  return separator === '.' ? only(dayFirst) : either(dayFirst, iso(year, first, second));
}
