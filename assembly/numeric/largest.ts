import { Row } from './simd';
import { Floats, Ints } from './vector';

/** Values are ranked by their exponent and the first bits of their mantissa. */
const RANK_SHIFT = 19;

/** Cuts `items` to about the `size` of them with the largest `values`, which are positive. They keep their order. */
export function keepLargest(items: Ints, values: Floats, size: i32): void {
  if (items.length <= size) return;
  let least = 0;
  for (let bit = 1 << 30; bit >= 1 << RANK_SHIFT; bit >>= 1)
    if (countFrom(values, least | bit) >= size) least |= bit;
  const next = least + (1 << RANK_SHIFT);
  let ties = size - countFrom(values, next);
  let kept = 0;
  for (let i = 0; i < items.length; i++) {
    const bits = reinterpret<i32>(values[i]);
    if (bits >= next || (bits >= least && ties-- > 0)) items[kept++] = items[i];
  }
  items.length = kept;
}

/** Positive floats are in the order of their bits. */
function countFrom(values: Floats, bits: i32): i32 {
  let count = 0;
  let i = 0;
  for (; i + 4 <= values.length; i += 4)
    count += popcnt(i32x4.bitmask(i32x4.ge_s(v128.load(values.data + Row.bytes(i)), i32x4.splat(bits))));
  for (; i < values.length; i++) count += i32(reinterpret<i32>(values[i]) >= bits);
  return count;
}
