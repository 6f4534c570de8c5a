import { Quad, Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Trellis } from './trellis';

/** The highest and lowest transition out of each label. They show which labels cannot precede any on a best path. */
export class TransitionRanges {
  private readonly highest: Floats = new Floats();
  readonly lowest: Floats = new Floats();
  private readonly assured: Floats = new Floats();

  /** For a trellis whose steps share one table. */
  measure(trellis: Trellis): void {
    const rowBytes = Row.bytes(trellis.stride);
    this.highest.zeros(trellis.stride);
    this.lowest.zeros(trellis.stride);
    for (let label = 0; label < trellis.labels; label++) {
      const row = trellis.transitions + rowBytes * <usize>label;
      let high = v128.load(row + rowBytes - 16);
      let low = high;
      for (let at: usize = 0; at + 16 < rowBytes; at += 32) {
        const a = v128.load(row + at);
        const b = v128.load(row + at, 16);
        high = f32x4.pmax(high, f32x4.pmax(a, b));
        low = f32x4.pmin(low, f32x4.pmin(a, b));
      }
      this.highest[label] = Quad.max(high);
      this.lowest[label] = -Quad.max(f32x4.neg(low));
    }
  }

  /** The label whose lowest transition leaves it the highest score, or `otherwise` if none leaves a finite one. */
  findAnchor(scores: usize, otherwise: i32): i32 {
    const lowest = this.lowest.data;
    const assured = this.assured.resize(this.lowest.length);
    let tops = f32x4.splat(-Infinity);
    for (let at: usize = 0, end = Row.bytes(this.lowest.length); at < end; at += 16) {
      const sum = f32x4.add(v128.load(scores + at), v128.load(lowest + at));
      v128.store(assured + at, sum);
      tops = f32x4.pmax(tops, sum);
    }
    const top = Quad.max(tops);
    return isFinite(top) ? Row.indexOf(assured, top) : otherwise;
  }

  /** Lists in order the labels whose highest transition would bring their score above `floor`, and counts them. */
  listAbove(scores: usize, floor: f32, labels: Ints): i32 {
    const stride = this.highest.length;
    const list = labels.resize(stride + 4);
    const floors = f32x4.splat(floor);
    let highest = this.highest.data;
    let count = 0;
    for (let first = 0; first < stride; first += 64) {
      const end = min(64, stride - first);
      let mask: u64 = 0;
      let lane = 0;
      // Sixteen at a time, for making a bit mask is slower than comparing.
      for (; lane + 16 <= end; lane += 16, scores += 64, highest += 64) {
        const low = TransitionRanges.eightAbove(scores, highest, floors);
        const high = TransitionRanges.eightAbove(scores + 32, highest + 32, floors);
        mask |= (<u64>i8x16.bitmask(i8x16.narrow_i16x8_s(low, high))) << lane;
      }
      for (; lane < end; lane += 4, scores += 16, highest += 16)
        mask |= (<u64>i32x4.bitmask(TransitionRanges.fourAbove(scores, highest, floors))) << lane;
      for (; mask != 0; mask &= mask - 1) store<i32>(list + Row.bytes(count++), first + <i32>ctz(mask));
    }
    return count;
  }

  private static fourAbove(scores: usize, highest: usize, floors: v128): v128 {
    return f32x4.gt(f32x4.add(v128.load(scores), v128.load(highest)), floors);
  }

  private static eightAbove(scores: usize, highest: usize, floors: v128): v128 {
    return i16x8.narrow_i32x4_s(
      TransitionRanges.fourAbove(scores, highest, floors),
      TransitionRanges.fourAbove(scores + 16, highest + 16, floors),
    );
  }
}
