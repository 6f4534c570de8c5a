// Drops small weights and rounds the rest, so that they take fewer bytes.

import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';

/** Sizes whose floats agree in all but so many low bits share a bin, so a bin is an eighth of a power of two. */
export const SIZE_BIN_SHIFT = 20;

/** Counts the weights that are not zero, by the bin of their absolute value. */
export function countBySize(weights: Floats, counts: Ints): void {
  counts.zeros(1 << (31 - SIZE_BIN_SHIFT));
  for (let at = weights.data, end = at + Row.bytes(weights.length); at < end; at += 16) {
    for (let lanes = i32x4.bitmask(f32x4.ne(v128.load(at), f32x4.splat(0))); lanes != 0; lanes &= lanes - 1)
      counts[(load<i32>(at + Row.bytes(ctz(lanes))) & i32.MAX_VALUE) >> SIZE_BIN_SHIFT] += 1;
  }
}

/** Copies `count` weights as multiples of `step`, a power of two, with 0 for those smaller than `threshold`. */
export function roundWeights(target: usize, source: usize, count: i32, threshold: f32, step: f32): void {
  const least = f32x4.splat(max(threshold, step / 2));
  const steps = f32x4.splat(step);
  const rate = f32x4.splat(1 / step);
  for (let at: usize = 0; at < Row.bytes(count); at += 16) {
    const weight = v128.load(source + at);
    const rounded = f32x4.mul(f32x4.nearest(f32x4.mul(weight, rate)), steps);
    v128.store(target + at, v128.and(rounded, f32x4.ge(f32x4.abs(weight), least)));
  }
}
