import { Quad, Row } from '../numeric/simd';
import { Floats, Ints } from '../numeric/vector';
import { List, Table } from './table';

/** A sparse change of weights, Δη = F·Δz: quads of slots with their deltas, each quad listed once. */
export class Direction {
  /** In quads. */
  count: i32 = 0;
  /** Where each quad starts in a vector over the slots, in bytes. */
  readonly offsets: Ints = new Ints();
  readonly deltas: Floats = new Floats();
  /** Open addressing, kept sparse so that probes rarely branch: 1 + the first quad of a run, or 0. */
  private readonly buckets: Ints = new Ints();
  private shift: i32 = 0;

  /** Empties the direction, for at most `runs` distinct runs of `quads` quads in all. */
  begin(runs: i32, quads: i32): void {
    const bits = (runs < 1 << 16 ? 35 : 33) - clz(runs | 1);
    this.shift = 32 - bits;
    this.buckets.zeros(1 << bits);
    this.count = 0;
    this.offsets.reserve(quads + 1);
    this.deltas.reserve(4 * quads + 4);
  }

  /** Adds `amount` of one state to the rows of a site's attributes. Absent narrow rows are made. */
  addColumn(table: Table, rows: usize, values: usize, count: i32, state: i32, amount: f32): void {
    const buckets = this.buckets.data;
    const offsets = this.offsets.data;
    const deltas = this.deltas.data;
    const shift = this.shift;
    const handles = table.handles.data;
    const amounts = f32x4.splat(amount);
    let quads = this.count;
    for (let at: usize = 0; at < Row.bytes(count); at += 4) {
      const row = load<i32>(rows + at);
      const handle = load<i32>(handles + Row.bytes(row));
      let slot = handle + state;
      if (handle <= 0) {
        slot = table.isFixed ? table.find(row, state) : table.reserve(row, state);
        if (slot < 0) continue;
      }
      const offset = 4 * (slot & ~3);
      const bucket = Direction.probe(buckets, shift, offsets, offset);
      // A new quad and a known one take the same path, for no branch could predict which it is.
      const found = load<i32>(bucket);
      const quad = select<i32>(found - 1, quads, found != 0);
      store<i32>(bucket, quad + 1);
      store<i32>(offsets + Row.bytes(quads), offset);
      v128.store(deltas + 16 * quads, f32x4.splat(0));
      quads += i32(found == 0);
      const lane = v128.and(amounts, i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(slot & 3)));
      const delta = deltas + 16 * quad;
      v128.store(delta, Quad.addProduct(v128.load(delta), lane, v128.load32_splat(values + at)));
    }
    this.count = quads;
  }

  /** Adds a row of amounts, one for each state, to the rows of a site's attributes. */
  addRows(table: Table, rows: usize, values: usize, count: i32, amounts: usize): void {
    const width = table.width;
    const states = table.weights.states;
    if (Row.largestSize(amounts, width) == 0) return;
    for (let i = 0; i < count; i++) {
      const handle = table.handles[load<i32>(rows + Row.bytes(i))];
      const value = Row.get(values, i);
      if (handle > 0) Row.addScaled(this.run(handle, width), amounts, value, width);
      if (handle >= 0) continue;
      const slot = List.slot(handle);
      const deltas = this.run(slot, List.capacity(handle));
      for (let k = 0; k < List.capacity(handle) && states[slot + k] >= 0; k++) {
        Row.bump(deltas, k, value * Row.get(amounts, states[slot + k]));
      }
    }
  }

  /** The deltas of the `width` slots from `slot` on: zeros, when first asked for. */
  @inline
  private run(slot: i32, width: i32): usize {
    const offsets = this.offsets.data;
    const bucket = Direction.probe(this.buckets.data, this.shift, offsets, 4 * slot);
    if (load<i32>(bucket) != 0) return this.deltas.at(4 * load<i32>(bucket) - 4);
    const first = this.count;
    const deltas = this.deltas.at(4 * first);
    store<i32>(bucket, first + 1);
    for (let i = 0; i < width; i += 4) {
      store<i32>(offsets + 4 * first + i, 4 * (slot + i));
      v128.store(deltas + 4 * i, f32x4.splat(0));
    }
    this.count = first + (width >> 2);
    return deltas;
  }

  /** The address of the bucket that holds this offset, or of the free one where it belongs. */
  @inline
  private static probe(buckets: usize, shift: i32, offsets: usize, offset: i32): usize {
    let hash = <u32>(offset >> 4) * 0x9e3779b1;
    let bucket = buckets + Row.bytes(hash >> shift);
    let found = load<i32>(bucket);
    while (i32(found != 0) & i32(load<i32>(offsets + Row.bytes(found) - 4) != offset)) {
      hash += 1 << shift;
      bucket = buckets + Row.bytes(hash >> shift);
      found = load<i32>(bucket);
    }
    return bucket;
  }

  @inline
  offset(index: i32): usize {
    return <usize>this.offsets[index];
  }

  @inline
  delta(index: i32): v128 {
    return v128.load(this.deltas.data + Row.bytes(4 * index));
  }

  /** Becomes the quads of a flat vector that are not zero. */
  copyOf(vector: Floats): void {
    this.offsets.length = this.deltas.length = 0;
    for (let slot = 0; slot < vector.length; slot += 4) {
      const quad = v128.load(vector.at(slot));
      if (!v128.any_true(quad)) continue;
      this.offsets.push(4 * slot);
      v128.store(this.deltas.extend(4), quad);
    }
    this.count = this.offsets.length;
  }

  dot(vector: usize): f64 {
    let sum = f64x2.splat(0);
    for (let i = 0; i < this.count; i++)
      sum = f64x2.add(sum, Quad.wideProduct(this.delta(i), v128.load(vector + this.offset(i))));
    return Quad.wideSum(sum);
  }

  /** vector += scale · this */
  addTo(vector: usize, scale: f32): void {
    const factor = f32x4.splat(scale);
    const offsets = this.offsets.data;
    const deltas = this.deltas.data;
    for (let at: usize = 0, end = Row.bytes(this.count); at < end; at += 4) {
      const target = vector + load<u32>(offsets + at);
      v128.store(target, Quad.addProduct(v128.load(target), factor, v128.load(deltas + 4 * at)));
    }
  }
}
