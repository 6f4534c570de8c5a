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
    return head & NUMBER ? 0 : (head >> 2) * (this.weightBytes + (head & DENSE ? 0 : this.stateBytes));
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
    if (head & DENSE) this.addDense(Varint.end, head >> 2, f32x4.splat(value * this.scale), scores);
    else this.addList(Varint.end, head >> 2, value * this.scale, scores);
  }

  /**
   * Adds `count` rows, given the addresses of their weights and their values. Each has a weight for every state, so what
   * follows it in the file lands in the padding.
   */
  addFull(rows: usize, values: usize, count: i32, scores: usize): void {
    const end = rows + Row.bytes(count);
    for (; this.weightBytes > 1 && rows + 12 < end; rows += 16, values += 16) {
      if (this.weightBytes == 4) this.addFour(4, rows, values, scores);
      else this.addFour(2, rows, values, scores);
    }
    for (; rows < end; rows += 4, values += 4)
      this.addDense(load<usize>(rows), this.width, f32x4.splat(load<f32>(values) * this.scale), scores);
  }

  /** `weightBytes` is a constant, so its tests compile away. */
  @inline
  private addFour(weightBytes: u32, rows: usize, values: usize, scores: usize): void {
    const a = load<usize>(rows);
    const b = load<usize>(rows, 4);
    const c = load<usize>(rows, 8);
    const d = load<usize>(rows, 12);
    const factors = f32x4.mul(v128.load(values), f32x4.splat(this.scale));
    const ofA = v128.shuffle<f32>(factors, factors, 0, 0, 0, 0);
    const ofB = v128.shuffle<f32>(factors, factors, 1, 1, 1, 1);
    const ofC = v128.shuffle<f32>(factors, factors, 2, 2, 2, 2);
    const ofD = v128.shuffle<f32>(factors, factors, 3, 3, 3, 3);
    for (
      let at: usize = 0, end = scores + Row.bytes(this.width);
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
    const mask = u32.MAX_VALUE >> (32 - 8 * stateBytes);
    const last = this.width - 1;
    const unused = 32 - 8 * weightBytes;
    const end = at + count * weightBytes;
    let state = end;
    for (; weightBytes == 4 && at < end; at += 4, state += stateBytes)
      Row.bump(scores, min(load<u32>(state) & mask, last), factor * load<f32>(at));
    for (; at < end; at += weightBytes, state += stateBytes)
      Row.bump(
        scores,
        min(load<u32>(state) & mask, last),
        factor * <f32>((load<i32>(at) << unused) >> unused),
      );
  }

  private addDense(at: usize, count: i32, factor: v128, scores: usize): void {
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
  private static quadAt(at: usize, weightBytes: u32): v128 {
    if (weightBytes == 4) return v128.load(at);
    return f32x4.convert_i32x4_s(
      weightBytes == 2 ? v128.load16x4_s(at) : i32x4.extend_low_i16x8_s(v128.load8x8_s(at)),
    );
  }
}
