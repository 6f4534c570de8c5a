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

  /** `block` for floats of which many are zero. For each group with any other: its index, a mask, and the numbers. */
  sparse(floats: usize, count: i32): void {
    if (this.isReading) this.readSparse(floats, count);
    else this.writeSparse(floats, count);
  }

  private writeSparse(floats: usize, count: i32): void {
    const words = this.words;
    for (let first = 0; first < count; first += GROUP) {
      let mask = 0;
      for (let lane = 0; lane < GROUP && first + lane < count; lane += 4)
        mask |= i32x4.bitmask(i32x4.ne(v128.load(floats + Row.bytes(first + lane)), i32x4.splat(0))) << lane;
      if (mask == 0) continue;
      let at = words.extend(2 + popcnt(mask));
      store<i32>(at, first);
      store<i32>(at, mask, 4);
      for (; mask != 0; mask &= mask - 1, at += 4) store<f32>(at, Row.get(floats, first + ctz(mask)), 8);
    }
    words.push(-1);
  }

  private readSparse(floats: usize, count: i32): void {
    const source = this.source;
    Row.fill(floats, 0, count);
    for (let first = source.int(); first >= 0; first = source.int()) {
      let mask = source.int();
      for (let at = source.take(popcnt(mask)); mask != 0; mask &= mask - 1, at += 4)
        Row.set(floats, first + ctz(mask), load<f32>(at));
    }
  }
}
