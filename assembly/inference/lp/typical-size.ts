import { Ints } from '../../numeric/vector';

/** The bits of a positive float are nearly its logarithm: adding this multiplies it by 16. */
const OUTLIER: f64 = 0x2000000;
const TRIMS = 3;

/** A rough geometric mean, without the numbers that are far above it, such as penalties that stand for −∞. */
export class TypicalSize {
  private readonly bits: Ints = new Ints();

  /** Leaves out whatever is not positive and finite. */
  add(size: f32): void {
    if (size > 0 && size < Infinity) this.bits.push(reinterpret<i32>(size));
  }

  /** Returns the mean, or 1 if there is none, and starts afresh. */
  take(): f64 {
    const bits = this.bits;
    if (bits.length == 0) return 1;
    let mean: f64 = Infinity;
    for (let trims = 0; trims <= TRIMS; trims++) {
      let sum: f64 = 0;
      let count: f64 = 0;
      for (let i = 0; i < bits.length; i++) {
        if (<f64>bits[i] > mean + OUTLIER) continue;
        sum += bits[i];
        count++;
      }
      mean = sum / count;
    }
    bits.length = 0;
    return max<f64>(reinterpret<f32>(<i32>mean), 1e-30);
  }
}
