// The pairs of a LIBSVM line as programs write them, read without a string or a pattern for each.

import { parseDecimal } from '../../base/decimals';

const SPACE = 32;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
/** A whole number of so many digits is exact, as is that power of ten, so their quotient is rounded once. */
const EXACT_DIGITS = 15;

const isDigit = (code: number): boolean => code >= ZERO && code < ZERO + 10;

function readValue(line: string, start: number, end: number): number | undefined {
  const isNegative = line.charCodeAt(start) === MINUS;
  const first = start + Number(isNegative);
  let whole = 0;
  let divisor = 1;
  let hasPoint = false;
  let at = first;
  for (; at < end; at++) {
    const code = line.charCodeAt(at);
    if (isDigit(code)) {
      whole = 10 * whole + (code - ZERO);
      if (hasPoint) divisor *= 10;
    } else if (code === POINT && !hasPoint && at > first) hasPoint = true;
    else break;
  }
  if (at < end || at === first || at - first > EXACT_DIGITS) return parseDecimal(line.slice(start, end));
  return (isNegative ? -whole : whole) / divisor;
}

/** From the space at `start` on: pairs with one space before each and rising indices. `undefined` for all else. */
export function readTidyPairs(line: string, start: number): Record<string, number> | undefined {
  const input: Record<number, number> = {};
  for (let at = start, previous = -1; at < line.length; ) {
    const first = ++at;
    let index = 0;
    for (; at < line.length && isDigit(line.charCodeAt(at)); at++)
      index = 10 * index + (line.charCodeAt(at) - ZERO);
    if (at === first || at - first > EXACT_DIGITS || index <= previous || line[at] !== ':') return undefined;
    const colon = at;
    while (at < line.length && line.charCodeAt(at) !== SPACE) at++;
    const value = readValue(line, colon + 1, at);
    if (!Number.isFinite(value)) return undefined;
    input[index] = value as number;
    previous = index;
  }
  return input;
}
