import { Quad, Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { firstSlotOf, slotsOf } from './list-row';
import { Table } from './table';

/** A runtime optimises a function only between its calls. */
const ROWS_AT_ONCE = 256;

/** The fewest bytes that hold each weight of a table exactly: 1 or 2 as a whole multiple of `size`, or else 4 as a float. */
export class Unit {
  bytes: i32 = 4;
  /** A power of two. */
  size: f32 = 1;
  private largest: f32 = 0;

  fit(table: Table, weights: Floats): void {
    this.size = Infinity;
    this.largest = 0;
    for (
      let row = 0;
      row < table.rowCount && this.largest <= <f32>i16.MAX_VALUE * this.size;
      row += ROWS_AT_ONCE
    )
      this.fitRows(table, weights, row, min(row + ROWS_AT_ONCE, table.rowCount));
    const most = this.largest / this.size;
    this.bytes = most <= <f32>i8.MAX_VALUE ? 1 : most <= <f32>i16.MAX_VALUE ? 2 : 4;
    if (this.bytes == 4 || this.largest == 0) this.size = 1;
  }

  private fitRows(table: Table, weights: Floats, start: i32, end: i32): void {
    const one = i32x4.splat(1);
    // Positive floats are ordered as their bits are. Less 1, those of a zero come last.
    let belowSizes = i32x4.splat(reinterpret<i32>(this.size) - 1);
    let largest = i32x4.splat(reinterpret<i32>(this.largest));
    for (let row = start; row < end; row++) {
      let at = weights.at(firstSlotOf(table, row));
      for (const last = at + Row.bytes(slotsOf(table, row)); at < last; at += 16) {
        const quad = f32x4.abs(v128.load(at));
        largest = i32x4.max_u(largest, quad);
        belowSizes = i32x4.min_u(belowSizes, i32x4.sub(Unit.lowestBitsOf(quad), one));
      }
    }
    this.size = -Quad.max(f32x4.neg(i32x4.add(belowSizes, one)));
    this.largest = Quad.max(largest);
  }

  /** The largest power of two that each positive float is a multiple of, and 0 for 0. */
  @inline
  private static lowestBitsOf(quad: v128): v128 {
    const isPower = i32x4.eq(i32x4.shl(quad, 9), i32x4.splat(0));
    return f32x4.sub(quad, v128.andnot(v128.and(quad, i32x4.sub(quad, i32x4.splat(1))), isPower));
  }
}
