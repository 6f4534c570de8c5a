// The sparsemax loss (Martins and Astudillo, 2016) is the hinge of one site, smoothed. With violations v,
//
//     L = max over the simplex of  vᵀp − τ·‖p − z*‖²/2  =  min over t of  t − τ/2 + Σ_k max(0, u_k − t)²/(2τ),
//
// where u = v + τ·z*. Any t gives an upper bound. Unlike the hinge, it ranks labels by how common they are even where
// none has a majority.

import { Quad, Row } from '../../../numeric/simd';
import { Floats } from '../../../numeric/vector';
import { Rivals } from './rivals';

export class Sparsemax {
  /** The u_k that may be above the threshold, and then −∞ to the end of a quad. */
  private readonly candidates: Floats = new Floats();
  private threshold: f32 = 0;

  constructor(private readonly tau: f32) {}

  /** `row` holds the violations, with −∞ as padding, and is left as it was. */
  loss(row: usize, width: i32, trueState: i32, rivals: Rivals): f64 {
    const tau = this.tau;
    const candidates = this.candidates;
    const list = candidates.resize(width + 4);
    // The threshold of some states is no higher than that of all, and few states but the rivals are above it.
    candidates[0] = tau;
    for (let i = 0; i < rivals.length; i++) candidates[1 + i] = Row.get(row, rivals[i].state);
    this.threshold = 0;
    this.raiseThreshold(1 + rivals.length);
    const bar = f32x4.splat(this.threshold);
    let count = 1;
    Row.set(row, trueState, -Infinity);
    for (let at = row; at < row + Row.bytes(width); at += 16) {
      for (let lanes = i32x4.bitmask(f32x4.gt(v128.load(at), bar)); lanes != 0; lanes &= lanes - 1)
        Row.set(list, count++, Row.get(at, ctz(lanes)));
    }
    Row.set(row, trueState, 0);
    return max(0, this.raiseThreshold(count));
  }

  /** Newton's method from below, which ends when no more states drop out. Returns the bound at the new threshold. */
  private raiseThreshold(length: i32): f64 {
    const tau = this.tau;
    const list = this.candidates.data;
    v128.store(list + Row.bytes(length), f32x4.splat(-Infinity));
    let threshold = max(this.threshold, Row.max(list, length) - tau);
    let bound: f64 = 0;
    for (let before = i32.MAX_VALUE; ; ) {
      let sums = f64x2.splat(0);
      let squares = f64x2.splat(0);
      let count = 0;
      for (let at = list; at < list + Row.bytes(length); at += 16) {
        const excess = f32x4.pmax(f32x4.sub(v128.load(at), f32x4.splat(threshold)), f32x4.splat(0));
        count += popcnt(i32x4.bitmask(f32x4.gt(excess, f32x4.splat(0))));
        const low = Quad.low(excess);
        const high = Quad.high(excess);
        sums = f64x2.add(sums, f64x2.add(low, high));
        squares = f64x2.add(squares, f64x2.add(f64x2.mul(low, low), f64x2.mul(high, high)));
      }
      this.threshold = threshold;
      bound = <f64>threshold - tau / 2 + Quad.wideSum(squares) / (2 * tau);
      if (count >= before || count == 0) break;
      before = count;
      // It never falls, so the states that were left out stay below it.
      threshold += max<f32>(0, <f32>((Quad.wideSum(sums) - tau) / count));
    }
    return bound;
  }
}
