import { Quad, Row } from '../numeric/simd';
import { Floats, Ints } from '../numeric/vector';
import { List, Table } from './table';

/** Turns a site's attributes into its row of scores: Σ value · row of weights. */
export class Accumulator {
  private readonly denseRows: Ints = new Ints();
  private readonly denseValues: Floats = new Floats();

  /** Writes `table.width` scores. `weights` is any vector over the table's slots. */
  run(table: Table, weights: usize, rows: usize, values: usize, count: i32, scores: usize): void {
    // The absent rows of a narrow table all point at a row of zeros, so they need no branch.
    if (table.isNarrow) {
      Accumulator.sumDense(table, weights, rows, values, count, scores);
      return;
    }
    const handles = table.handles;
    const denseRows = this.denseRows.resize(count);
    const denseValues = this.denseValues.resize(count);
    let denseCount = 0;
    for (let i = 0; i < count; i++) {
      const row = load<i32>(rows + Row.bytes(i));
      store<i32>(denseRows + Row.bytes(denseCount), row);
      Row.set(denseValues, denseCount, Row.get(values, i));
      denseCount += i32(handles[row] > 0);
    }
    Accumulator.sumDense(table, weights, denseRows, denseValues, denseCount, scores);
    if (table.hasLists) Accumulator.addLists(table, weights, rows, values, count, scores);
  }

  private static sumDense(
    table: Table,
    weights: usize,
    rows: usize,
    values: usize,
    count: i32,
    scores: usize,
  ): void {
    const handles = table.handles.data;
    const end = Row.bytes(table.width);
    for (let at: usize = 0; at < end; ) {
      const left = end - at;
      const from = weights + at;
      if (left == 112) at += Accumulator.block(7, handles, from, rows, values, count, scores + at);
      else if (left >= 96) at += Accumulator.block(6, handles, from, rows, values, count, scores + at);
      else if (left >= 64) at += Accumulator.block(4, handles, from, rows, values, count, scores + at);
      else if (left >= 32) at += Accumulator.block(2, handles, from, rows, values, count, scores + at);
      else at += Accumulator.block(1, handles, from, rows, values, count, scores + at);
    }
  }

  /** Sums `quads` quads of every row in registers; `quads` is a constant, so its tests compile away. */
  @inline
  private static block(
    quads: i32,
    handles: usize,
    weights: usize,
    rows: usize,
    values: usize,
    count: i32,
    scores: usize,
  ): usize {
    let s0 = f32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let s4 = s0;
    let s5 = s0;
    let s6 = s0;
    for (let at: usize = 0; at < Row.bytes(count); at += 4) {
      const row = weights + Row.bytes(load<i32>(handles + Row.bytes(load<i32>(rows + at))));
      const value = v128.load32_splat(values + at);
      s0 = Quad.addProduct(s0, value, v128.load(row));
      if (quads > 1) s1 = Quad.addProduct(s1, value, v128.load(row, 16));
      if (quads > 2) s2 = Quad.addProduct(s2, value, v128.load(row, 32));
      if (quads > 3) s3 = Quad.addProduct(s3, value, v128.load(row, 48));
      if (quads > 4) s4 = Quad.addProduct(s4, value, v128.load(row, 64));
      if (quads > 5) s5 = Quad.addProduct(s5, value, v128.load(row, 80));
      if (quads > 6) s6 = Quad.addProduct(s6, value, v128.load(row, 96));
    }
    v128.store(scores, s0);
    if (quads > 1) v128.store(scores, s1, 16);
    if (quads > 2) v128.store(scores, s2, 32);
    if (quads > 3) v128.store(scores, s3, 48);
    if (quads > 4) v128.store(scores, s4, 64);
    if (quads > 5) v128.store(scores, s5, 80);
    if (quads > 6) v128.store(scores, s6, 96);
    return 16 * quads;
  }

  private static addLists(
    table: Table,
    weights: usize,
    rows: usize,
    values: usize,
    count: i32,
    scores: usize,
  ): void {
    const states = table.weights.states;
    for (let i = 0; i < count; i++) {
      const handle = table.handles[load<i32>(rows + Row.bytes(i))];
      if (handle >= 0) continue;
      const value = Row.get(values, i);
      const end = List.slot(handle) + List.capacity(handle);
      for (let slot = List.slot(handle); slot < end && states[slot] >= 0; slot++) {
        Row.bump(scores, states[slot], value * Row.get(weights, slot));
      }
    }
  }
}
