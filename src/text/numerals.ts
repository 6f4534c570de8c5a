// Which strings are numbers. Forms, labels and the cells of tables all go by this one rule.

import { normalForm } from './normal-form';

/** A double holds any number of this many digits, and each power of ten up to it, exactly. */
const EXACT_DIGITS = 15;
const POWERS = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

const DECIMAL = /^[+-]?((0|[1-9]\d*)(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** A phone number, or a whole number too long to be exact. */
const LONG_CODE = /^(\+\d{7,}|-?\d{16,})$/;

function anyNumberIn(text: string): number | undefined {
  const trimmed = normalForm(text).trim().replace('−', '-');
  if (!DECIMAL.test(trimmed) || LONG_CODE.test(trimmed)) return undefined;
  const value = Number(trimmed);
  return Number.isFinite(value) ? value : undefined;
}

/**
 * The number that a string plainly is, perhaps with white space around it. Codes are not numbers: `02139`, `0x1F`,
 * `+447700900123` and whole numbers of more than 15 digits. Nor are `''`, `NaN` and `Infinity`.
 */
export function numberIn(text: string): number | undefined {
  const { length } = text;
  const start = text.charCodeAt(0) === 45 ? 1 : 0;
  let digits = 0;
  let point = -1;
  // Short decimals such as -12.5 are most of any table, and the quotient of two exact doubles is rounded rightly.
  for (let at = start; at < length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 48 && code <= 57) digits = digits * 10 + (code - 48);
    else if (code === 46 && point < 0) point = at;
    else return code > 57 && code < 127 && at === start ? undefined : anyNumberIn(text);
  }
  const whole = (point < 0 ? length : point) - start;
  if (whole === 0 || length - start > EXACT_DIGITS) return anyNumberIn(text);
  if (whole > 1 && text.charCodeAt(start) === 48) return undefined;
  const value = point < 0 ? digits : digits / POWERS[length - point - 1];
  return start === 1 ? -value : value;
}
