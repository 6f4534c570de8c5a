import { floatCount, requireTotal } from '../numeric/memory';
import { Row } from '../numeric/simd';
import { Floats, Ints } from '../numeric/vector';

/** Rows up to this wide are dense as soon as they exist. The first slots are such a row of zeros. */
export const NARROW = 32;

/**
 * The slots that rows of weights occupy. `values` holds w. Anything else that is kept per weight (η, an
 * average, a gradient) is a further vector over the same slots, which grows and moves with them.
 */
export class Weights {
  readonly values: Floats = new Floats();
  /** For a slot of a list row, the state that it holds, or −1 while it is free. */
  readonly states: Ints = new Ints();
  private readonly vectors: Floats[] = [];
  /** What each vector holds in a new slot. */
  private readonly initials: Floats = new Floats();

  constructor() {
    this.vectors.push(this.values);
    this.initials.push(0);
    this.allocate(NARROW);
  }

  @inline
  get size(): i32 {
    return this.values.length;
  }

  /** A vector over the slots, present and future, each of which starts at `initial`. */
  newVector(initial: f32 = 0): Floats {
    const vector = new Floats();
    vector.reserve(this.values.capacity);
    Row.fill(vector.resize(this.size), initial, this.size);
    this.initials.push(initial);
    this.vectors.push(vector);
    return vector;
  }

  /** Sets memory aside for `count` more slots, or refuses. Pages cost nothing until they are used. */
  expect(count: i64): void {
    const capacity = floatCount(count + this.size);
    for (let i = 0; i < this.vectors.length; i++) this.vectors[i].reserve(capacity);
  }

  /** Refuses unless `count` more slots fit, along with `copies` further vectors and `bytes` of anything else. */
  require(count: i64, copies: i32, bytes: i64): void {
    const slots = <i64>floatCount(count + this.size);
    requireTotal(4 * (max(0, slots - this.values.capacity) * this.vectors.length + slots * copies) + bytes);
  }

  /** The first of `count` new slots, whose weights are zero. */
  allocate(count: i32): i32 {
    const slot = this.size;
    for (let i = 0; i < this.vectors.length; i++)
      Row.fill(this.vectors[i].extend(count), this.initials[i], count);
    return slot;
  }

  move(from: i32, to: i32): void {
    for (let i = 0; i < this.vectors.length; i++) {
      const vector = this.vectors[i];
      vector[to] = vector[from];
      vector[from] = this.initials[i];
    }
  }
}
