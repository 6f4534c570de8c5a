// Loops over padded rows that only inference needs.

import { Exp } from '../../numeric/exp';
import { Quad, Row } from '../../numeric/simd';

/** Writes the probabilities that a row of `labels` scores stands for, with zeros as padding, and returns its log Z. */
export function softmax(scores: usize, labels: i32, probabilities: usize): f64 {
  const stride = Quad.pad(labels);
  Row.forbidPadding(scores, labels);
  const top = Row.max(scores, stride);
  for (let at: usize = 0; at < Row.bytes(stride); at += 16)
    v128.store(probabilities + at, Exp.quad(f32x4.sub(v128.load(scores + at), f32x4.splat(top))));
  const sum = max<f32>(1, Row.sum(probabilities, stride));
  Row.scale(probabilities, probabilities, 1 / sum, stride);
  return <f64>top + Math.log(sum);
}

/** Moves `row` a share of the way to `other`. */
export function blend(row: usize, other: usize, share: f32, count: i32): void {
  for (let at: usize = 0; at < Row.bytes(count); at += 16) {
    const quad = v128.load(row + at);
    v128.store(row + at, Quad.addProduct(quad, f32x4.splat(share), f32x4.sub(v128.load(other + at), quad)));
  }
}
