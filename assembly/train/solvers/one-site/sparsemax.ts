// The sparsemax loss (Martins and Astudillo, 2016) is the hinge of one site, smoothed. With violations v,
//
//     L = max over the simplex of  vᵀp − τ·‖p − z*‖²/2  =  min over t of  t − τ/2 + Σ_k max(0, u_k − t)²/(2τ),
//
// where u = v + τ·z*. Any t gives an upper bound. Unlike the hinge, it ranks labels by how common they are even where
// none has a majority.

import { Quad, Row } from '../../../numeric/simd';

/** `row` holds the violations, with −∞ as padding, and is left as it was. */
export function sparsemaxLoss(row: usize, width: i32, trueState: i32, tau: f32): f64 {
  const top = Row.max(row, width);
  if (top <= 0) return 0;
  Row.set(row, trueState, tau);
  // Newton's method from below, which ends when no more states drop out.
  let threshold = max(top, tau) - tau;
  let loss: f64 = 0;
  for (let before = i32.MAX_VALUE; ; ) {
    let sums = f64x2.splat(0);
    let squares = f64x2.splat(0);
    let count = 0;
    for (let at = row; at < row + Row.bytes(width); at += 16) {
      const excess = f32x4.pmax(f32x4.sub(v128.load(at), f32x4.splat(threshold)), f32x4.splat(0));
      if (!v128.any_true(excess)) continue;
      count += popcnt(i32x4.bitmask(f32x4.gt(excess, f32x4.splat(0))));
      const low = Quad.low(excess);
      const high = Quad.high(excess);
      sums = f64x2.add(sums, f64x2.add(low, high));
      squares = f64x2.add(squares, f64x2.add(f64x2.mul(low, low), f64x2.mul(high, high)));
    }
    loss = <f64>threshold - tau / 2 + Quad.wideSum(squares) / (2 * tau);
    if (count >= before || count == 0) break;
    before = count;
    threshold += <f32>((Quad.wideSum(sums) - tau) / count);
  }
  Row.set(row, trueState, 0);
  return max(0, loss);
}
