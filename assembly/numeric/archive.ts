import { Packet } from './packet';
import { Row } from './simd';
import { Ints, Vector } from './vector';

/** The floats that one mask covers. */
const GROUP = 32;

/**
 * Carries state to words and back. One method of its owner does both, as in `this.count = archive.int(this.count)`:
 * each call returns what it was given when writing, and what it finds when reading.
 */
export class Archive {
  /** What was written. */
  readonly words: Ints = new Ints();
  isReading: bool = false;

  constructor(private readonly source: Packet) {}

  begin(isReading: bool): void {
    this.isReading = isReading;
    this.words.length = 0;
  }

  int(value: i32): i32 {
    if (this.isReading) return this.source.int();
    this.words.push(value);
    return value;
  }

  flag(value: bool): bool {
    return this.int(i32(value)) != 0;
  }

  long(value: u64): u64 {
    if (this.isReading) return load<u64>(this.source.take(2));
    store<u64>(this.words.extend(2), value);
    return value;
  }

  double(value: f64): f64 {
    return reinterpret<f64>(this.long(reinterpret<u64>(value)));
  }

  /** Memory whose length both sides know. */
  block(data: usize, wordCount: i32): void {
    if (this.isReading) memory.copy(data, this.source.take(wordCount), Row.bytes(wordCount));
    else this.words.append(data, wordCount);
  }

  /** For elements of one word or two. */
  vector<T>(vector: Vector<T>): void {
    const length = this.int(vector.length);
    this.block(vector.resize(length), length << (alignof<T>() - 2));
  }

  /**
   * Writes those of `count` floats whose bits differ from `base`'s, or from zero if that is 0: their values, or
   * with `asChanges` how far they have moved. For each group with any: its index, a mask, and the numbers.
   */
  writeSparse(floats: usize, base: usize, count: i32, asChanges: bool): void {
    const words = this.words;
    for (let first = 0; first < count; first += GROUP) {
      let mask = 0;
      for (let lane = 0; lane < GROUP && first + lane < count; lane += 4) {
        const at = Row.bytes(first + lane);
        const old = base == 0 ? i32x4.splat(0) : v128.load(base + at);
        mask |= i32x4.bitmask(i32x4.ne(v128.load(floats + at), old)) << lane;
      }
      if (mask == 0) continue;
      let at = words.extend(2 + popcnt(mask));
      store<i32>(at, first);
      store<i32>(at, mask, 4);
      for (; mask != 0; mask &= mask - 1, at += 4) {
        const index = first + ctz(mask);
        store<f32>(at, Row.get(floats, index) - (asChanges ? Row.get(base, index) : 0), 8);
      }
    }
    words.push(-1);
  }

  /** Adds `scale` times what `writeSparse` wrote to the floats or, if that is 0, puts it in their place. */
  readSparse(floats: usize, scale: f32): void {
    const source = this.source;
    for (let first = source.int(); first >= 0; first = source.int()) {
      let mask = source.int();
      for (let at = source.take(popcnt(mask)); mask != 0; mask &= mask - 1, at += 4) {
        const index = first + ctz(mask);
        Row.set(floats, index, scale == 0 ? load<f32>(at) : Row.get(floats, index) + scale * load<f32>(at));
      }
    }
  }

  /** `block` for floats of which many are zero. */
  sparse(floats: usize, count: i32): void {
    if (!this.isReading) {
      this.writeSparse(floats, 0, count, false);
      return;
    }
    Row.fill(floats, 0, count);
    this.readSparse(floats, 0);
  }
}
