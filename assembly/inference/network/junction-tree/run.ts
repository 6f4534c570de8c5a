import { Quad, Row } from '../../../numeric/simd';

/** Loops over runs of floats of any length, which write nothing past their end. */
export class Run {
  /** target = source + amount */
  static shift(target: usize, source: usize, amount: f32, count: i32): void {
    let at: usize = 0;
    for (; at < Row.bytes(count & ~3); at += 16)
      v128.store(target + at, f32x4.add(v128.load(source + at), f32x4.splat(amount)));
    for (; at < Row.bytes(count); at += 4) store<f32>(target + at, load<f32>(source + at) + amount);
  }

  /** target += source + amount */
  static add(target: usize, source: usize, amount: f32, count: i32): void {
    let at: usize = 0;
    for (; at < Row.bytes(count & ~3); at += 16)
      v128.store(
        target + at,
        f32x4.add(v128.load(target + at), f32x4.add(v128.load(source + at), f32x4.splat(amount))),
      );
    for (; at < Row.bytes(count); at += 4)
      store<f32>(target + at, load<f32>(target + at) + (load<f32>(source + at) + amount));
  }

  /** target *= source */
  static multiply(target: usize, source: usize, count: i32): void {
    Row.multiply(target, source, count & ~3);
    for (let i = count & ~3; i < count; i++) Row.set(target, i, Row.get(target, i) * Row.get(source, i));
  }

  static sum(run: usize, count: i32): f32 {
    let pair = f64x2.splat(0);
    for (let at = run; at < run + Row.bytes(count & ~3); at += 16)
      pair = f64x2.add(pair, f64x2.add(Quad.low(v128.load(at)), Quad.high(v128.load(at))));
    let sum = Quad.wideSum(pair);
    for (let i = count & ~3; i < count; i++) sum += Row.get(run, i);
    return <f32>sum;
  }
}
