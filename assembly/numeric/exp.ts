import { Quad } from './simd';

/** Below this the result is 0, which keeps products clear of the slow subnormal numbers. */
const SMALLEST_EXPONENT: f32 = -60;
/** 1.5·2²³: adding it rounds to an integer, which then stands in the low bits. */
const ROUNDER: f32 = 12582912;

export class Exp {
  /** eˣ for x < 88, to about 1e-7: x = n·ln 2 + r, and eʳ by its Taylor series. NaN gives 0. */
  @inline
  static quad(x: v128): v128 {
    const shifted = Quad.addProduct(f32x4.splat(ROUNDER), x, f32x4.splat(1.44269504));
    const n = f32x4.sub(shifted, f32x4.splat(ROUNDER));
    const r = Quad.addProduct(Quad.addProduct(x, n, f32x4.splat(-0.693359375)), n, f32x4.splat(2.1219444e-4));
    let series = Quad.addProduct(f32x4.splat(1.0 / 120), r, f32x4.splat(1.0 / 720));
    series = Quad.addProduct(f32x4.splat(1.0 / 24), r, series);
    series = Quad.addProduct(f32x4.splat(1.0 / 6), r, series);
    series = Quad.addProduct(f32x4.splat(0.5), r, series);
    series = Quad.addProduct(f32x4.splat(1), r, series);
    series = Quad.addProduct(f32x4.splat(1), r, series);
    return v128.and(i32x4.add(series, i32x4.shl(shifted, 23)), f32x4.ge(x, f32x4.splat(SMALLEST_EXPONENT)));
  }
}
