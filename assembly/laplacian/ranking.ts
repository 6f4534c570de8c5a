import { Ints } from '../numeric/vector';
import { Longs } from './preflow';

const keys = new Longs();
const spare = new Ints();
const starts = new Ints();

/** Sets `order` to the indices of `count` f64 values from least to greatest, ties by index: a radix sort. */
export function sortIndices(values: usize, count: i32, order: Ints): void {
  keys.resize(count);
  starts.zeros(8 * 256);
  let source = order.resize(count);
  let target = spare.resize(count);
  for (let i = 0; i < count; i++) {
    const value = load<f64>(values + ((<usize>i) << 3));
    const bits = value == 0 ? 0 : reinterpret<i64>(value);
    // Flipping the sign bit, and for a negative number all bits, makes unsigned order the numeric one.
    keys[i] = bits ^ ((bits >> 63) | i64.MIN_VALUE);
    order[i] = i;
    for (let digit = 0; digit < 8; digit++) starts[(digit << 8) + load<u8>(keys.at(i) + digit)] += 1;
  }
  for (let digit = 0; digit < 8; digit++) {
    for (let bucket = digit << 8, start = 0; bucket < (digit + 1) << 8; bucket++) {
      const size = starts[bucket];
      starts[bucket] = start;
      start += size;
    }
    for (let at = source; at < source + ((<usize>count) << 2); at += 4) {
      const index = load<i32>(at);
      const bucket = starts.at((digit << 8) + load<u8>(keys.at(index) + digit));
      const place = load<usize>(bucket);
      store<i32>(target + (place << 2), index);
      store<usize>(bucket, place + 1);
    }
    const sorted = target;
    target = source;
    source = sorted;
  }
}
