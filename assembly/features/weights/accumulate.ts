import { keepLoads } from '../../numeric/prefetch';
import { Quad, Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { List, Table } from './table';

/** Longer rows come from memory faster a few at a time, from end to end. */
const LONG_ROW = 128;

/** Turns a site's attributes into its row of scores: Σ value · row of weights. */
export class Accumulator {
  private readonly denseRows: Ints = new Ints();
  private readonly denseValues: Floats = new Floats();
  private readonly lists: Ints = new Ints();
  private readonly listValues: Floats = new Floats();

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
    const lists = this.lists.resize(count);
    const listValues = this.listValues.resize(count);
    let denseCount = 0;
    let listCount = 0;
    for (let i = 0; i < count; i++) {
      const row = load<i32>(rows + Row.bytes(i));
      const handle = handles[row];
      store<i32>(denseRows + Row.bytes(denseCount), row);
      Row.set(denseValues, denseCount, Row.get(values, i));
      denseCount += i32(handle > 0);
      store<i32>(lists + Row.bytes(listCount), handle);
      Row.set(listValues, listCount, Row.get(values, i));
      listCount += i32(handle < 0);
    }
    // Here the cache misses overlap. In `addLists`, each would wait behind a mispredicted branch.
    const states = table.weights.states.data;
    let fetched = 0;
    for (let i = 0; i < listCount; i++) {
      const at = Row.bytes(List.slot(load<i32>(lists + Row.bytes(i))));
      fetched ^= load<i32>(states + at) ^ load<i32>(weights + at);
    }
    keepLoads(fetched);
    if (table.width > LONG_ROW)
      Accumulator.sumLong(table, weights, denseRows, denseValues, denseCount, scores);
    else Accumulator.sumDense(table, weights, denseRows, denseValues, denseCount, scores);
    Accumulator.addLists(states, weights, lists, listValues, listCount, scores);
  }

  /** Adds in the order of `sumDense`, so the sums are the same to the bit. */
  private static sumLong(
    table: Table,
    weights: usize,
    rows: usize,
    values: usize,
    count: i32,
    scores: usize,
  ): void {
    const end = Row.bytes(table.width);
    let i = count & 3;
    // A shared table is one row of value 1, and may be far larger than all the rest of its example.
    if (i == 1 && Row.get(values, 0) == 1)
      memory.copy(scores, weights + Row.bytes(table.handles[load<i32>(rows)]), end);
    else Accumulator.sumDense(table, weights, rows, values, i, scores);
    for (; i < count; i += 4) {
      const four = rows + Row.bytes(i);
      const a = weights + Row.bytes(table.handles[load<i32>(four)]);
      const b = weights + Row.bytes(table.handles[load<i32>(four, 4)]);
      const c = weights + Row.bytes(table.handles[load<i32>(four, 8)]);
      const d = weights + Row.bytes(table.handles[load<i32>(four, 12)]);
      const valueA = v128.load32_splat(values + Row.bytes(i));
      const valueB = v128.load32_splat(values + Row.bytes(i), 4);
      const valueC = v128.load32_splat(values + Row.bytes(i), 8);
      const valueD = v128.load32_splat(values + Row.bytes(i), 12);
      for (let at: usize = 0; at < end; at += 16) {
        let sum = Quad.addProduct(v128.load(scores + at), valueA, v128.load(a + at));
        sum = Quad.addProduct(sum, valueB, v128.load(b + at));
        sum = Quad.addProduct(sum, valueC, v128.load(c + at));
        v128.store(scores + at, Quad.addProduct(sum, valueD, v128.load(d + at)));
      }
    }
  }

  /** `run` for a narrow table and values that are all 1, which is how text comes. */
  static sumOnes(table: Table, weights: usize, rows: usize, count: i32, scores: usize): void {
    const handles = table.handles.data;
    const end = Row.bytes(table.width);
    for (let at: usize = 0; at < end; ) {
      const left = end - at;
      const from = weights + at;
      if (left == 112) at += Accumulator.block(7, handles, from, rows, 0, count, scores + at, false);
      else if (left >= 96) at += Accumulator.block(6, handles, from, rows, 0, count, scores + at, false);
      else if (left == 80) at += Accumulator.block(5, handles, from, rows, 0, count, scores + at, false);
      else if (left == 64) at += Accumulator.block(4, handles, from, rows, 0, count, scores + at, false);
      else if (left == 48) at += Accumulator.block(3, handles, from, rows, 0, count, scores + at, false);
      else if (left == 32) at += Accumulator.block(2, handles, from, rows, 0, count, scores + at, false);
      else at += Accumulator.block(1, handles, from, rows, 0, count, scores + at, false);
    }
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
    hasValues: bool = true,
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
      const value = hasValues ? v128.load32_splat(values + at) : s0;
      s0 = Accumulator.add(hasValues, s0, value, v128.load(row));
      if (quads > 1) s1 = Accumulator.add(hasValues, s1, value, v128.load(row, 16));
      if (quads > 2) s2 = Accumulator.add(hasValues, s2, value, v128.load(row, 32));
      if (quads > 3) s3 = Accumulator.add(hasValues, s3, value, v128.load(row, 48));
      if (quads > 4) s4 = Accumulator.add(hasValues, s4, value, v128.load(row, 64));
      if (quads > 5) s5 = Accumulator.add(hasValues, s5, value, v128.load(row, 80));
      if (quads > 6) s6 = Accumulator.add(hasValues, s6, value, v128.load(row, 96));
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

  private static add(hasValues: bool, sum: v128, value: v128, quad: v128): v128 {
    return hasValues ? Quad.addProduct(sum, value, quad) : f32x4.add(sum, quad);
  }

  private static addLists(
    states: usize,
    weights: usize,
    lists: usize,
    values: usize,
    count: i32,
    scores: usize,
  ): void {
    for (let i = 0; i < count; i++) {
      const handle = load<i32>(lists + Row.bytes(i));
      const value = Row.get(values, i);
      let at = Row.bytes(List.slot(handle));
      const end = at + Row.bytes(List.capacity(handle));
      for (; at < end && load<i32>(states + at, 12) >= 0; at += 16) {
        Row.bump(scores, load<i32>(states + at), value * load<f32>(weights + at));
        Row.bump(scores, load<i32>(states + at, 4), value * load<f32>(weights + at, 4));
        Row.bump(scores, load<i32>(states + at, 8), value * load<f32>(weights + at, 8));
        Row.bump(scores, load<i32>(states + at, 12), value * load<f32>(weights + at, 12));
      }
      for (; at < end && load<i32>(states + at) >= 0; at += 4)
        Row.bump(scores, load<i32>(states + at), value * load<f32>(weights + at));
    }
  }
}
