// Reads the pairs of LIBSVM lines as programs write them. src/formats/libsvm/ reads the labels, and all other lines.

import { answer, integers, packet } from '../io';
import { LINE_FEED, SPACE, TAB } from './bytes';
import { Decimal, MOST_DIGITS } from './decimal';

const PLUS = 0x2b;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const SMALL_E = 0x65;
/** So many digits fit in an i32, and in an i64. */
const INT_DIGITS: usize = 9;
const LONG_DIGITS: usize = 18;

/**
 * Reads `byteCount` bytes of whole lines. The result has, for each line, a count of pairs, how many of their values are NaN
 * and left to the host, and each pair as an i32 and an f64. The count is 0 unless all that follows the line's first space
 * is pairs, with rising indices and with values of at most `limit` in size.
 */
export function readPairs(byteCount: i32, limit: f64): void {
  let at = packet.take(0);
  // An empty line gives the most: two words for its byte.
  const first = integers.resize(2 * byteCount);
  let line = first;
  for (const end = at + byteCount; at < end; at++) {
    while (load<u8>(at) != SPACE && load<u8>(at) != LINE_FEED) at++;
    store<i64>(line, 0);
    at = readLine(at, line, limit);
    while (load<u8>(at) != LINE_FEED) at++;
    line += 8 + 12 * load<i32>(line);
  }
  integers.length = <i32>((line - first) >> 2);
  answer<i32>(integers);
}

/** Counts the pairs into `line` if they are tidy, and returns how far it has read. */
function readLine(at: usize, line: usize, limit: f64): usize {
  let count = 0;
  for (let previous = -1, pair = line + 8; ; count++, pair += 12) {
    if (load<u8>(at) == LINE_FEED) break;
    if (!isBlank(load<u8>(at))) return at;
    while (isBlank(load<u8>(++at)));
    if (load<u8>(at) == LINE_FEED) break;

    const firstOfIndex = at;
    let index = 0;
    for (; digitAt(at) < 10; at++) index = 10 * index + digitAt(at);
    if (load<u8>(at) != COLON || at - firstOfIndex - 1 >= INT_DIGITS || index <= previous) return at;
    previous = index;

    const isNegative = load<u8>(++at) == MINUS;
    at += usize(isNegative) | usize(load<u8>(at) == PLUS);
    const firstOfValue = at;
    let digits: i64 = 0;
    let exponent = 0;
    for (; digitAt(at) < 10; at++) digits = 10 * digits + digitAt(at);
    let length = at - firstOfValue;
    if (load<u8>(at) == POINT) {
      for (at++; digitAt(at) < 10; at++, exponent--) digits = 10 * digits + digitAt(at);
      length -= exponent;
    }
    if (length == 0) return at;
    if (length > LONG_DIGITS && overflows(firstOfValue, at)) digits = MOST_DIGITS;
    if ((load<u8>(at) | 0x20) == SMALL_E) {
      const sign = load<u8>(++at) == MINUS ? -1 : 1;
      at += usize(sign < 0 || load<u8>(at) == PLUS);
      const firstOfPower = at;
      let power = 0;
      for (; digitAt(at) < 10; at++) power = 10 * power + digitAt(at);
      if (at - firstOfPower - 1 >= INT_DIGITS) return at;
      exponent += sign * power;
    }
    const size = Decimal.nearest(digits, exponent);
    if (size > limit) return at;
    if (isNaN(size)) store<i32>(line, load<i32>(line, 4) + 1, 4);
    store<i32>(pair, index);
    store<u64>(pair, reinterpret<u64>(size) | (u64(isNegative) << 63), 4);
  }
  store<i32>(line, count);
  return at;
}

/** 10 or more if it is none. */
function digitAt(at: usize): u32 {
  return <u32>load<u8>(at) - ZERO;
}

function isBlank(byte: u32): bool {
  return byte == SPACE || byte == TAB;
}

/** Whether these digits, among which may be a point, reach `MOST_DIGITS`. */
function overflows(at: usize, end: usize): bool {
  let size: f64 = 0;
  for (; at < end; at++) if (digitAt(at) < 10) size = 10 * size + digitAt(at);
  return size >= <f64>MOST_DIGITS;
}
