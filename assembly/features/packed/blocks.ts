// A block is a head and then weights; docs/model-files.md has the layout. Its bytes come from a file, so every
// size and state is bounded where it is used.

import { malformed } from '../../host';
import { Quad, Row } from '../../numeric/simd';
import { Varint } from './bytes';

/** The low bits of a head. With `NUMBER` the others are a number, and no weights follow. Otherwise they are a count. */
export const NUMBER: u32 = 1;
export const DENSE: u32 = 2;

const QUAD: usize = memory.data(16);

/** How the blocks of `width` states are spelled in the section from `start` to `end`. */
export class Blocks {
  readonly stateBytes: u32;

  constructor(
    readonly start: usize,
    readonly end: usize,
    readonly width: u32,
    readonly weightBytes: u32,
    readonly scale: f32,
  ) {
    this.stateBytes = Blocks.stateBytesOf(width);
  }

  static stateBytesOf(width: u32): u32 {
    return width <= 1 << 8 ? 1 : width <= 1 << 16 ? 2 : 4;
  }

  @inline
  require(holds: bool): void {
    if (!holds) malformed();
  }

  /** The bytes that follow a head. */
  bytesAfter(head: u32): u32 {
    return (
      select<u32>(0, head >> 2, head & NUMBER) *
      (this.weightBytes + select<u32>(0, this.stateBytes, head & DENSE))
    );
  }

  /** Checks a block and returns its head, or that of the earlier one that it repeats. `Varint.end` is past that head. */
  @inline
  open(block: usize): u32 {
    let head = Varint.read(block);
    if (head & NUMBER) head = Varint.read(block - min(head >> 1, <u32>(block - this.start)));
    const fits = head >> 2 <= this.width && <u64>Varint.end + this.bytesAfter(head) <= <u64>this.end;
    this.require(fits);
    return head & NUMBER ? 0 : head;
  }

  /** A weight before it is scaled. */
  @inline
  weightAt(at: usize): f32 {
    const unused = 32 - 8 * this.weightBytes;
    return unused == 0 ? load<f32>(at) : <f32>((load<i32>(at) << unused) >> unused);
  }

  stateAt(at: usize): u32 {
    return min(load<u32>(at) & (u32.MAX_VALUE >> (32 - 8 * this.stateBytes)), this.width - 1);
  }

  /** scores += value · block, where `scores` has `width` floats. */
  add(block: usize, value: f32, scores: usize): void {
    const head = this.open(block);
    this.addOpened(head, Varint.end, value, scores);
  }

  /** As `add`, given what `open` found. */
  addOpened(head: u32, weights: usize, value: f32, scores: usize): void {
    if (head & DENSE) this.addDense(weights, head >> 2, value, scores);
    else this.addList(weights, head >> 2, value * this.scale, scores);
  }

  /**
   * Adds the first `span` weights of `count` dense rows, given the addresses of those weights and the rows' values. It adds
   * whole quads, so unless `span` is a multiple of 4, what follows a row in the file must land in the padding.
   */
  addRows(rows: usize, values: usize, count: i32, span: i32, scores: usize): void {
    for (; this.weightBytes > 1 && count > 1; count -= 4, rows += 16, values += 16) {
      const factors = Quad.keepFirst(f32x4.mul(v128.load(values), f32x4.splat(this.scale)), count);
      if (this.weightBytes == 4) Blocks.addFour(4, rows, count, factors, span, scores);
      else Blocks.addFour(2, rows, count, factors, span, scores);
    }
    for (; count > 0; count--, rows += 4, values += 4)
      this.addDense(load<usize>(rows), span, load<f32>(values), scores);
  }

  /** Of fewer than four rows the last is repeated, with a factor of 0. `weightBytes` is a constant, so its tests compile away. */
  @inline
  private static addFour(
    weightBytes: u32,
    rows: usize,
    count: i32,
    factors: v128,
    span: i32,
    scores: usize,
  ): void {
    const a = load<usize>(rows);
    const b = load<usize>(rows, 4);
    const c = select<usize>(load<usize>(rows, 8), b, count > 2);
    const d = select<usize>(load<usize>(rows, 12), c, count > 3);
    const ofA = v128.shuffle<f32>(factors, factors, 0, 0, 0, 0);
    const ofB = v128.shuffle<f32>(factors, factors, 1, 1, 1, 1);
    const ofC = v128.shuffle<f32>(factors, factors, 2, 2, 2, 2);
    const ofD = v128.shuffle<f32>(factors, factors, 3, 3, 3, 3);
    for (
      let at: usize = 0, end = scores + Row.bytes(span);
      scores < end;
      scores += 16, at += 4 * weightBytes
    ) {
      const ab = Quad.addProduct(
        f32x4.mul(ofA, Blocks.quadAt(a + at, weightBytes)),
        ofB,
        Blocks.quadAt(b + at, weightBytes),
      );
      const cd = Quad.addProduct(
        f32x4.mul(ofC, Blocks.quadAt(c + at, weightBytes)),
        ofD,
        Blocks.quadAt(d + at, weightBytes),
      );
      v128.store(scores, f32x4.add(v128.load(scores), f32x4.add(ab, cd)));
    }
  }

  /** The weight of a block that has one state. */
  only(block: usize): f32 {
    v128.store(QUAD, f32x4.splat(0));
    this.add(block, 1, QUAD);
    this.require(isFinite(load<f32>(QUAD)));
    return load<f32>(QUAD);
  }

  @inline
  private addList(at: usize, count: i32, factor: f32, scores: usize): void {
    const weightBytes = this.weightBytes;
    const stateBytes = this.stateBytes;
    const factors = f32x4.splat(factor);
    const last = i32x4.splat(this.width - 1);
    // Four at a time, with zeros past the end, so that the lengths of short lists cost no mispredicted branch.
    for (
      let from = at + count * weightBytes;
      count > 0;
      count -= 4, at += 4 * weightBytes, from += 4 * stateBytes
    ) {
      const terms = Quad.keepFirst(f32x4.mul(factors, Blocks.quadAt(at, weightBytes)), count);
      const states = i32x4.min_u(Blocks.statesAt(from, stateBytes), last);
      Row.bump(scores, i32x4.extract_lane(states, 0), f32x4.extract_lane(terms, 0));
      Row.bump(scores, i32x4.extract_lane(states, 1), f32x4.extract_lane(terms, 1));
      Row.bump(scores, i32x4.extract_lane(states, 2), f32x4.extract_lane(terms, 2));
      Row.bump(scores, i32x4.extract_lane(states, 3), f32x4.extract_lane(terms, 3));
    }
  }

  /** Adds `count` weights, of the first states. */
  addDense(at: usize, count: i32, value: f32, scores: usize): void {
    const factor = f32x4.splat(value * this.scale);
    const weightBytes = this.weightBytes;
    const end = scores + Row.bytes(count & ~3);
    for (; weightBytes == 4 && scores < end; scores += 16, at += 16)
      v128.store(scores, Quad.addProduct(v128.load(scores), factor, v128.load(at)));
    for (; weightBytes == 2 && scores < end; scores += 16, at += 8)
      v128.store(scores, Quad.addProduct(v128.load(scores), factor, Blocks.quadAt(at, 2)));
    for (; scores < end; scores += 16, at += 4)
      v128.store(scores, Quad.addProduct(v128.load(scores), factor, Blocks.quadAt(at, 1)));
    if ((count & 3) == 0) return;
    const rest = Quad.keepFirst(Blocks.quadAt(at, weightBytes), count & 3);
    v128.store(scores, Quad.addProduct(v128.load(scores), factor, rest));
  }

  @inline
  private static statesAt(at: usize, stateBytes: u32): v128 {
    if (stateBytes == 1) return i32x4.extend_low_i16x8_u(v128.load8x8_u(at));
    return stateBytes == 2 ? v128.load16x4_u(at) : v128.load(at);
  }

  @inline
  private static quadAt(at: usize, weightBytes: u32): v128 {
    if (weightBytes == 4) return v128.load(at);
    return f32x4.convert_i32x4_s(
      weightBytes == 2 ? v128.load16x4_s(at) : i32x4.extend_low_i16x8_s(v128.load8x8_s(at)),
    );
  }
}
