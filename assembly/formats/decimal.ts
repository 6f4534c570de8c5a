/** The powers of ten that a double holds exactly. */
const POWERS_OF_TEN = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
  1e20, 1e21, 1e22,
]);
const MOST_POWER = 22;
const MOST_EXACT: i64 = 1 << 53;
/** Below this, `digits` stays an i64 when it is rounded to a double. */
export const MOST_DIGITS: i64 = 1 << 62;

export class Decimal {
  /** The double nearest to digits · 10^exponent, or NaN if that would take long arithmetic. */
  @inline
  static nearest(digits: i64, exponent: i32): f64 {
    if (abs(exponent) > MOST_POWER || digits >= MOST_DIGITS) return NaN;
    const power = load<f64>(POWERS_OF_TEN + 8 * abs(exponent));
    // Two exact numbers give a result that is rounded once (Clinger, 1990).
    if (digits <= MOST_EXACT) return exponent > 0 ? <f64>digits * power : <f64>digits / power;
    return exponent > 0 ? NaN : divide(digits, power);
  }
}

/** Corrects a quotient by its remainder, which Dekker's product gives exactly. */
function divide(dividend: i64, divisor: f64): f64 {
  const rounded = <f64>dividend;
  const quotient = rounded / divisor;
  const product = quotient * divisor;
  const a = upperHalf(quotient);
  const b = upperHalf(divisor);
  const error = a * b - product + a * (divisor - b) + (quotient - a) * b + (quotient - a) * (divisor - b);
  return quotient + (rounded - product - error + <f64>(dividend - <i64>rounded)) / divisor;
}

function upperHalf(value: f64): f64 {
  const scaled = value * <f64>((1 << 27) + 1);
  return scaled - (scaled - value);
}
