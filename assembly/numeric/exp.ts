import { Quad } from './simd';

/** Below this the result is 0, which keeps products clear of the slow subnormal numbers. */
const SMALLEST_EXPONENT: f32 = -60;
/** 1.5·2²³: adding it rounds to an integer, which then stands in the low bits. */
const ROUNDER: f32 = 12582912;
// The engine loads a constant into all lanes in one step, but takes three to build it there.
/** The rounder; 1/ln 2; −ln 2 in two parts; the smallest exponent. */
const REDUCTION = memory.data<f32>([ROUNDER, 1.44269504, -0.693359375, 2.1219444e-4, SMALLEST_EXPONENT]);
/** 1/k!, from k = 1. */
const SERIES = memory.data<f32>([1, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720]);

export class Exp {
  /** eˣ for x < 88, to about 1e-7: x = n·ln 2 + r, and eʳ by its Taylor series. NaN gives 0. */
  @inline
  static quad(x: v128): v128 {
    const rounder = Quad.item(REDUCTION, 0);
    const shifted = Quad.addProduct(rounder, x, Quad.item(REDUCTION, 1));
    const n = f32x4.sub(shifted, rounder);
    const r = Quad.addProduct(Quad.addProduct(x, n, Quad.item(REDUCTION, 2)), n, Quad.item(REDUCTION, 3));
    let series = Quad.addProduct(Quad.item(SERIES, 4), r, Quad.item(SERIES, 5));
    series = Quad.addProduct(Quad.item(SERIES, 3), r, series);
    series = Quad.addProduct(Quad.item(SERIES, 2), r, series);
    series = Quad.addProduct(Quad.item(SERIES, 1), r, series);
    series = Quad.addProduct(Quad.item(SERIES, 0), r, series);
    series = Quad.addProduct(Quad.item(SERIES, 0), r, series);
    return v128.and(i32x4.add(series, i32x4.shl(shifted, 23)), f32x4.ge(x, Quad.item(REDUCTION, 4)));
  }
}
