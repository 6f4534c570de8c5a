import { Quad } from './simd';

export class Log {
  /** ln x for normal x > 0, to about 1e-7: x = 2ⁿ·m with m near 1, and ln m = 2·atanh((m − 1)/(m + 1)). */
  @inline
  static quad(x: v128): v128 {
    const one = f32x4.splat(1);
    const n = i32x4.shr_s(i32x4.sub(x, f32x4.splat(0.70710678)), 23);
    const m = i32x4.sub(x, i32x4.shl(n, 23));
    const u = f32x4.div(f32x4.sub(m, one), f32x4.add(m, one));
    const square = f32x4.mul(u, u);
    let series = Quad.addProduct(f32x4.splat(2.0 / 7), square, f32x4.splat(2.0 / 9));
    series = Quad.addProduct(f32x4.splat(2.0 / 5), square, series);
    series = Quad.addProduct(f32x4.splat(2.0 / 3), square, series);
    series = Quad.addProduct(f32x4.splat(2), square, series);
    return Quad.addProduct(f32x4.mul(u, series), f32x4.convert_i32x4_s(n), f32x4.splat(0.69314718));
  }
}
