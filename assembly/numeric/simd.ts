/** Small operations on a quad: four f32 lanes. */
export class Quad {
  /** `count` rounded up to whole quads. */
  static pad(count: i32): i32 {
    return (count + 3) & ~3;
  }

  /** An item of a row, in every lane. */
  static item(row: usize, index: i32): v128 {
    return v128.load32_splat(row + Row.bytes(index));
  }

  /** a + b·c */
  static addProduct(a: v128, b: v128, c: v128): v128 {
    return f32x4.add(a, f32x4.mul(b, c));
  }

  @inline
  static max(quad: v128): f32 {
    const pairs = f32x4.pmax(quad, v128.shuffle<f32>(quad, quad, 2, 3, 0, 1));
    return f32x4.extract_lane(f32x4.pmax(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2)), 0);
  }

  @inline
  static sum(quad: v128): f32 {
    const pairs = f32x4.add(quad, v128.shuffle<f32>(quad, quad, 2, 3, 0, 1));
    return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
  }

  /** The last quad of a row of `length` scores, with −∞ in its padding. */
  @inline
  static forbidPadding(quad: v128, length: i32): v128 {
    const isPadding = i32x4.gt_s(i32x4(0, 1, 2, 3), i32x4.splat((length - 1) & 3));
    return v128.bitselect(f32x4.splat(-Infinity), quad, isPadding);
  }

  /** Zeros in all lanes but the first `count`. */
  static keepFirst(quad: v128, count: i32): v128 {
    return v128.and(quad, i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count)));
  }

  /** The sign bits alone. */
  static sign(quad: v128): v128 {
    return v128.and(quad, i32x4.splat(i32.MIN_VALUE));
  }

  /** Moves each lane `amount` towards zero, and no further. */
  static shrink(quad: v128, amount: f32): v128 {
    return f32x4.sub(quad, f32x4.pmin(f32x4.pmax(quad, f32x4.splat(-amount)), f32x4.splat(amount)));
  }

  static low(quad: v128): v128 {
    return f64x2.promote_low_f32x4(quad);
  }

  static high(quad: v128): v128 {
    return f64x2.promote_low_f32x4(v128.shuffle<f32>(quad, quad, 2, 3, 2, 3));
  }

  /** a·b in f64, as two partial sums. */
  static wideProduct(a: v128, b: v128): v128 {
    return f64x2.add(f64x2.mul(Quad.low(a), Quad.low(b)), f64x2.mul(Quad.high(a), Quad.high(b)));
  }

  static wideMax(pair: v128): f64 {
    return max(f64x2.extract_lane(pair, 0), f64x2.extract_lane(pair, 1));
  }

  static wideSum(pair: v128): f64 {
    return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
  }
}

/** Loops over rows of floats. Every count is a multiple of 4. */
export class Row {
  static bytes(count: i32): usize {
    return (<usize>count) << 2;
  }

  static get(row: usize, index: i32): f32 {
    return load<f32>(row + Row.bytes(index));
  }

  @inline
  static set(row: usize, index: i32, value: f32): void {
    store<f32>(row + Row.bytes(index), value);
  }

  @inline
  static bump(row: usize, index: i32, amount: f32): void {
    Row.set(row, index, Row.get(row, index) + amount);
  }

  @inline
  static fill(row: usize, value: f32, count: i32): void {
    const quad = f32x4.splat(value);
    for (let at: usize = 0; at < Row.bytes(count); at += 16) v128.store(row + at, quad);
  }

  /** target += source */
  @inline
  static add(target: usize, source: usize, count: i32): void {
    const end = target + Row.bytes(count);
    for (; target + 32 < end; target += 48, source += 48) {
      v128.store(target, f32x4.add(v128.load(target), v128.load(source)));
      v128.store(target, f32x4.add(v128.load(target, 16), v128.load(source, 16)), 16);
      v128.store(target, f32x4.add(v128.load(target, 32), v128.load(source, 32)), 32);
    }
    for (; target < end; target += 16, source += 16)
      v128.store(target, f32x4.add(v128.load(target), v128.load(source)));
  }

  /** target += scale·source */
  @inline
  static addScaled(target: usize, source: usize, scale: f32, count: i32): void {
    const factor = f32x4.splat(scale);
    for (let at: usize = 0; at < Row.bytes(count); at += 16) {
      v128.store(target + at, Quad.addProduct(v128.load(target + at), factor, v128.load(source + at)));
    }
  }

  /** `addScaled` for long rows, a cache line at a time. */
  static addScaledLong(target: usize, source: usize, scale: f32, count: i32): void {
    const factor = f32x4.splat(scale);
    for (const end = target + Row.bytes(count & ~15); target < end; target += 64, source += 64) {
      v128.store(target, Quad.addProduct(v128.load(target), factor, v128.load(source)));
      v128.store(target, Quad.addProduct(v128.load(target, 16), factor, v128.load(source, 16)), 16);
      v128.store(target, Quad.addProduct(v128.load(target, 32), factor, v128.load(source, 32)), 32);
      v128.store(target, Quad.addProduct(v128.load(target, 48), factor, v128.load(source, 48)), 48);
    }
    Row.addScaled(target, source, scale, count & 15);
  }

  /** target = scale·source */
  @inline
  static scale(target: usize, source: usize, scale: f32, count: i32): void {
    const factor = f32x4.splat(scale);
    for (let at: usize = 0; at < Row.bytes(count); at += 16) {
      v128.store(target + at, f32x4.mul(factor, v128.load(source + at)));
    }
  }

  @inline
  static max(row: usize, count: i32): f32 {
    let best = f32x4.splat(-Infinity);
    for (let at: usize = 0; at < Row.bytes(count); at += 16) best = f32x4.pmax(best, v128.load(row + at));
    return Quad.max(best);
  }

  @inline
  static min(row: usize, count: i32): f32 {
    let best = f32x4.splat(Infinity);
    for (let at: usize = 0; at < Row.bytes(count); at += 16) best = f32x4.pmin(best, v128.load(row + at));
    return -Quad.max(f32x4.neg(best));
  }

  /** The first index of a value that the row must hold. */
  @inline
  static indexOf(row: usize, value: f32): i32 {
    let first = 0;
    while (!v128.any_true(f32x4.eq(v128.load(row + Row.bytes(first)), f32x4.splat(value)))) first += 4;
    return first + ctz(i32x4.bitmask(f32x4.eq(v128.load(row + Row.bytes(first)), f32x4.splat(value))));
  }

  /** The largest absolute value. */
  @inline
  static largestSize(row: usize, count: i32): f32 {
    let best = f32x4.splat(0);
    for (let at: usize = 0; at < Row.bytes(count); at += 16)
      best = f32x4.pmax(best, f32x4.abs(v128.load(row + at)));
    return Quad.max(best);
  }

  @inline
  static sum(row: usize, count: i32): f32 {
    let sum = f32x4.splat(0);
    for (let at: usize = 0; at < Row.bytes(count); at += 16) sum = f32x4.add(sum, v128.load(row + at));
    return Quad.sum(sum);
  }

  /** Multiplies `target` by `source`, item by item, and returns its sum. */
  @inline
  static multiply(target: usize, source: usize, count: i32): f32 {
    let sum = f32x4.splat(0);
    for (let at: usize = 0; at < Row.bytes(count); at += 16) {
      const product = f32x4.mul(v128.load(target + at), v128.load(source + at));
      v128.store(target + at, product);
      sum = f32x4.add(sum, product);
    }
    return Quad.sum(sum);
  }

  /** Writes −∞ over the padding of a row of `length` scores, which may be any number. */
  @inline
  static forbidPadding(row: usize, length: i32): void {
    const last = row + Row.bytes((length - 1) & ~3);
    v128.store(last, Quad.forbidPadding(v128.load(last), length));
  }

  /** Forbids the padding of a row of `length` scores, takes their maximum off them, and returns it. */
  @inline
  static subtractMax(row: usize, length: i32): f32 {
    Row.forbidPadding(row, length);
    const top = Row.max(row, Quad.pad(length));
    for (let at = row; at < row + Row.bytes(length); at += 16)
      v128.store(at, f32x4.sub(v128.load(at), f32x4.splat(top)));
    return top;
  }

  /** Summed in f64. */
  static dot(a: usize, b: usize, count: i32): f64 {
    let sum = f64x2.splat(0);
    for (let at: usize = 0; at < Row.bytes(count); at += 16) {
      sum = f64x2.add(sum, Quad.wideProduct(v128.load(a + at), v128.load(b + at)));
    }
    return Quad.wideSum(sum);
  }
}
