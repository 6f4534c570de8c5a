import { Quad, Row } from '../../numeric/simd';

/** What a temperature needs of score vectors in which −∞ forbids. Every count is a multiple of 4. */
export class Tempering {
  /** target = β·scores, where what is forbidden stays so even at β = 0. */
  static scale(target: usize, scores: usize, beta: f32, count: i32): usize {
    for (let at: usize = 0; at < Row.bytes(count); at += 16) {
      const quad = v128.load(scores + at);
      const scaled = f32x4.mul(quad, f32x4.splat(beta));
      v128.store(target + at, v128.bitselect(quad, scaled, Tempering.isForbidden(quad)));
    }
    return target;
  }

  /** (a − b)·scores over the parts that are not forbidden. */
  static dotDifference(a: usize, b: usize, scores: usize, count: i32): f64 {
    let sum = f64x2.splat(0);
    for (let at: usize = 0; at < Row.bytes(count); at += 16) {
      const quad = v128.load(scores + at);
      const difference = f32x4.sub(v128.load(a + at), v128.load(b + at));
      sum = f64x2.add(sum, Quad.wideProduct(difference, v128.andnot(quad, Tempering.isForbidden(quad))));
    }
    return Quad.wideSum(sum);
  }

  private static isForbidden(scores: v128): v128 {
    return f32x4.eq(scores, f32x4.splat(-Infinity));
  }
}
