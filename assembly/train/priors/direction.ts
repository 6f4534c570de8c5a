import { Archive } from '../../numeric/archive';
import { floatCount } from '../../numeric/memory';
import { Quad, Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';

/** A sparse change of weights, Δη = F·Δz: quads of slots with their deltas, each quad listed once. */
export class Direction {
  /** In quads. */
  count: i32 = 0;
  /** Where each quad starts in a vector over the slots, in bytes. */
  readonly offsets: Ints = new Ints();
  readonly deltas: Floats = new Floats();

  /** Makes room for `quads` more. */
  @inline
  expect(quads: i32): void {
    if (this.count + quads <= min(this.offsets.capacity, this.deltas.capacity >> 2)) return;
    this.grow(this.count + quads);
  }

  private grow(quads: i32): void {
    this.offsets.length = this.count;
    this.deltas.length = 4 * this.count;
    this.offsets.reserve(quads);
    this.deltas.reserve(floatCount(4 * <i64>quads));
  }

  offset(index: i32): usize {
    return <usize>this.offsets[index];
  }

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

  transfer(archive: Archive): void {
    this.count = archive.int(this.count);
    archive.block(this.offsets.resize(this.count), this.count);
    archive.block(this.deltas.resize(4 * this.count), 4 * this.count);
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
