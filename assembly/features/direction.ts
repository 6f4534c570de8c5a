import { Quad, Row } from '../numeric/simd';
import { Floats, Ints, Vector } from '../numeric/vector';

/** A sparse change of weights, Δη = F·Δz: quads of slots with their deltas, each quad listed once. */
export class Direction {
  /** In quads. */
  count: i32 = 0;
  /** Where each quad starts in a vector over the slots, in bytes. */
  readonly offsets: Ints = new Ints();
  readonly deltas: Floats = new Floats();
  /** Open addressing; a bucket is slot << 32 | index of its run's first quad, or 0. */
  private readonly buckets: Vector<u64> = new Vector<u64>();
  private shift: i32 = 0;

  /** Empties the direction, for at most `runs` distinct runs of `quads` quads in all. */
  begin(runs: i32, quads: i32): void {
    const bits = 33 - clz(runs | 1);
    this.shift = 32 - bits;
    this.buckets.zeros(1 << bits);
    this.offsets.length = this.deltas.length = this.count = 0;
    this.offsets.reserve(quads);
    this.deltas.reserve(4 * quads);
  }

  /** The deltas of the run of `quads` quads that starts at `slot`: zeros, when first asked for. */
  @inline
  run(slot: i32, quads: i32): usize {
    const buckets = this.buckets;
    const mask = buckets.length - 1;
    let index = <i32>((<u32>slot * 0x9e3779b1) >> this.shift);
    let bucket = buckets[index];
    while (bucket != 0 && <i32>(bucket >> 32) != slot) {
      index = (index + 1) & mask;
      bucket = buckets[index];
    }
    if (bucket != 0) return this.deltas.at(4 * <i32>bucket);
    const first = this.count;
    const deltas = this.deltas.at(4 * first);
    const offsets = this.offsets.at(first);
    buckets[index] = ((<u64>slot) << 32) | <u64>first;
    for (let i = 0; i < quads; i++) {
      store<i32>(offsets + 4 * i, 4 * slot + 16 * i);
      v128.store(deltas + 16 * i, f32x4.splat(0));
    }
    this.count = first + quads;
    return deltas;
  }

  @inline
  offset(index: i32): usize {
    return <usize>this.offsets[index];
  }

  @inline
  delta(index: i32): v128 {
    return v128.load(this.deltas.data + Row.bytes(4 * index));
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
