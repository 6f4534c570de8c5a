import { Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { firstSlotOf, slotsOf } from './list-row';
import { Table } from './table';

/** The fewest bytes that hold each weight of a table exactly: 1 or 2 as a whole multiple of `size`, or else 4 as a float. */
export class Unit {
  bytes: i32 = 4;
  /** A power of two. */
  size: f32 = 1;

  fit(table: Table, weights: Floats): void {
    let size: f32 = Infinity;
    let largest: f32 = 0;
    for (let row = 0; row < table.rowCount && largest <= <f32>i16.MAX_VALUE * size; row++) {
      let at = weights.at(firstSlotOf(table, row));
      for (const end = at + Row.bytes(slotsOf(table, row)); at < end; at += 16) {
        for (
          let lanes = i32x4.bitmask(f32x4.ne(v128.load(at), f32x4.splat(0)));
          lanes != 0;
          lanes &= lanes - 1
        ) {
          const weight = abs(Row.get(at, ctz(lanes)));
          largest = max(largest, weight);
          size = min(size, Unit.lowestBitOf(weight));
        }
      }
    }
    const most = largest / size;
    this.bytes = most <= <f32>i8.MAX_VALUE ? 1 : most <= <f32>i16.MAX_VALUE ? 2 : 4;
    this.size = this.bytes == 4 || largest == 0 ? 1 : size;
  }

  /** The largest power of two that a positive float is a multiple of. */
  @inline
  private static lowestBitOf(weight: f32): f32 {
    const bits = reinterpret<i32>(weight);
    return bits << 9 == 0 ? weight : weight - reinterpret<f32>(bits & (bits - 1));
  }
}
