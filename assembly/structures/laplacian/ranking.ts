// Sorts by the high half of each value's bits, and then each run of equals by the low half. An item carries its
// half of the key above its index, so that no pass looks anything up far away.

import { Ints } from '../../numeric/vector';
import { Longs } from './preflow';

/** Fewer items than this are sorted by insertion. */
const SHORT_RUN = 48;

const items = new Longs();
const spare = new Longs();
const starts = new Ints();

/** Flipping the sign bit, and for a negative number all bits, makes unsigned order the numeric one. */
function keyOf(values: usize, index: i32): i64 {
  const value = load<f64>(values + ((<usize>index) << 3));
  const bits = value == 0 ? 0 : reinterpret<i64>(value);
  return bits ^ ((bits >> 63) | i64.MIN_VALUE);
}

function sortByInsertion(first: i32, last: i32): void {
  for (let i = first + 1; i < last; i++) {
    const item = items[i];
    let place = i;
    for (; place > first && <u64>items[place - 1] > <u64>item; place--) items[place] = items[place - 1];
    items[place] = item;
  }
}

function sortByRadix(first: i32, last: i32): void {
  const bytes = (<usize>(last - first)) << 3;
  let source = items.at(first);
  let target = spare.resize(last - first);
  starts.zeros(4 * 256);
  for (let at = source; at < source + bytes; at += 8)
    for (let digit = 0; digit < 4; digit++) starts[(digit << 8) + load<u8>(at + digit, 4)] += 1;
  for (let digit = 0; digit < 4; digit++) {
    for (let bucket = digit << 8, start = <i32>target; bucket < (digit + 1) << 8; bucket++) {
      const size = starts[bucket];
      starts[bucket] = start;
      start += size << 3;
    }
    for (let at = source; at < source + bytes; at += 8) {
      const bucket = starts.at((digit << 8) + load<u8>(at + digit, 4));
      const place = load<usize>(bucket);
      store<i64>(place, load<i64>(at));
      store<usize>(bucket, place + 8);
    }
    const sorted = target;
    target = source;
    source = sorted;
  }
}

function sortItems(first: i32, last: i32): void {
  if (last - first < SHORT_RUN) sortByInsertion(first, last);
  else sortByRadix(first, last);
}

/** Sets `order` to the indices of `count` f64 values from least to greatest, ties by index. */
export function sortIndices(values: usize, count: i32, order: Ints): void {
  items.resize(count);
  for (let i = 0; i < count; i++) items[i] = ((keyOf(values, i) >> 32) << 32) | i;
  sortItems(0, count);
  for (let first = 0, last = 1; first < count; first = last++) {
    while (last < count && items[last] >> 32 == items[first] >> 32) last++;
    if (last == first + 1) continue;
    for (let i = first; i < last; i++) items[i] = (keyOf(values, <i32>items[i]) << 32) | <i32>items[i];
    sortItems(first, last);
  }
  order.resize(count);
  for (let i = 0; i < count; i++) order[i] = <i32>items[i];
}
