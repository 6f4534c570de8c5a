import { exp_lut } from 'util/math';

/** eˣ in f64, for hot loops. The core is built for size, so `Math.exp` is the slower form, which needs no table. */
export function wideExp(x: f64): f64 {
  return exp_lut(x);
}
