import { floatCount } from '../../numeric/memory';
import { Doubles } from '../../numeric/vector';

/** Rows are padded, with anything, to whole blocks of so many columns. */
export const BLOCK = 8;

/**
 * A full table of costs. They are held as f32 unless one would be rounded, because a table of small whole numbers takes
 * less time to solve than to move through memory.
 */
export class CostTable {
  rows: i32 = 0;
  columns: i32 = 0;
  stride: i32 = 0;
  isWide: bool = false;
  private readonly cells: Doubles = new Doubles();
  /** The rows from here on are yet to be written. */
  private rowsBegun: i32 = 0;

  setShape(rows: i32, columns: i32): void {
    this.rows = rows;
    this.columns = columns;
    this.stride = (columns + BLOCK - 1) & -BLOCK;
    this.isWide = false;
    this.cells.length = this.rowsBegun = 0;
    this.cells.resize(floatCount(2 * <i64>rows * this.stride) >> 1);
  }

  cell(row: i32, column: i32): usize {
    return this.cells.data + ((<usize>(row * this.stride + column)) << (this.isWide ? 3 : 2));
  }

  cost(row: i32, column: i32): f64 {
    return this.isWide ? load<f64>(this.cell(row, column)) : <f64>load<f32>(this.cell(row, column));
  }

  /**
   * Turns `count` f64 values in place into the costs min(factor·value, ceiling), and makes the table wide if they need
   * it. Returns false if any is NaN or below `floor`. There must be room for one more value after them.
   */
  prepare(values: usize, count: i32, factor: f64, floor: f64, ceiling: f64): bool {
    const end = values + 8 * <usize>count;
    const factors = f64x2.splat(factor);
    const floors = f64x2.splat(floor);
    const ceilings = f64x2.splat(ceiling);
    let areSound = i64x2.splat(-1);
    let areExact = areSound;
    store<f64>(end, 0);
    for (let at = values; at < end; at += 16) {
      const given = f64x2.mul(factors, v128.load(at));
      const costs = f64x2.pmin(given, ceilings);
      areSound = v128.and(areSound, f64x2.le(floors, given));
      areExact = v128.and(areExact, f64x2.eq(costs, f64x2.promote_low_f32x4(f32x4.demote_f64x2_zero(costs))));
      v128.store(at, costs);
    }
    if (!this.isWide && !i64x2.all_true(areExact)) this.widen();
    return i64x2.all_true(areSound);
  }

  /** Takes `count` rows of prepared costs, from the row `first` on. */
  setRows(costs: usize, first: i32, count: i32): void {
    this.rowsBegun = first + count;
    const bytes = <usize>this.columns * 8;
    for (let row = first; row < first + count; row++, costs += bytes) {
      const start = this.cell(row, 0);
      if (this.isWide) memory.copy(start, costs, bytes);
      else
        for (let from = costs, to = start; from < costs + bytes; from += 16, to += 8)
          v128.store64_lane(to, f32x4.demote_f64x2_zero(v128.load(from)), 0);
    }
  }

  /** The same for columns. */
  setColumns(costs: usize, first: i32, count: i32): void {
    this.rowsBegun = this.rows;
    const step = <usize>this.rows * 8;
    const isWide = this.isWide;
    for (let row = 0; row < this.rows; row++, costs += 8) {
      const start = this.cell(row, first);
      for (let i = 0, from = costs; i < count; i++, from += step) {
        if (isWide) store<f64>(start + 8 * i, load<f64>(from));
        else store<f32>(start + 4 * i, <f32>load<f64>(from));
      }
    }
  }

  private widen(): void {
    const cells = this.cells;
    this.isWide = true;
    for (let i = this.rowsBegun * this.stride - 1; i >= 0; i--) cells[i] = load<f32>(cells.data + 4 * i);
  }
}
