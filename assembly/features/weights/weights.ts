import { floatCount, requireTotal } from '../../numeric/memory';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';

/** Rows up to this wide are dense as soon as they exist. The first slots are such a row of zeros. */
export const NARROW = 32;
/** Vectors that outgrow so many slots go straight to `ceiling`, for the blocks that they leave behind stay resident. */
const MANY_SLOTS = 1 << 22;
/** The most that they then take together, in slots. */
const MOST_SLOTS_AHEAD = 480 << 20;

/**
 * The slots that rows of weights occupy. `values` holds w. Anything else that is kept per weight (η, an
 * average, a gradient) is a further vector over the same slots, which grows and moves with them.
 */
export class Weights {
  readonly values: Floats = new Floats();
  /** The weights that give scores and are saved: `values`, unless a solver puts an average in their place. */
  active: Floats = this.values;
  /** For a slot of a list row, the state that it holds, or −1 while it is free. */
  readonly states: Ints = new Ints();
  /** The most slots that may come to be needed, if that is known. */
  ceiling: i64 = 0;
  readonly vectors: Floats[] = [];
  /** By the logarithm of its capacity: a list that no row uses, whose first state is the next such list. 0 ends them. */
  readonly spareLists: Ints = new Ints();
  /** If not, an outgrown list keeps its states. */
  reusesLists: bool = true;
  /** Goes up, and wraps to 0, whenever a row moves. */
  moveCount: i32 = 0;
  /** What each vector holds in a new slot. */
  private readonly initials: Floats = new Floats();

  constructor() {
    this.vectors.push(this.values);
    this.initials.push(0);
    this.spareLists.zeros(32);
    this.allocate(NARROW);
  }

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
    if (slot > MANY_SLOTS && slot + count > this.values.capacity) this.growToCeiling();
    for (let i = 0; i < this.vectors.length; i++) this.vectors[i].extend(count);
    this.initialise(slot, count);
    return slot;
  }

  /** The first slot of an empty list. `capacity` is a power of two. */
  allocateList(capacity: i32): i32 {
    let slot = this.spareLists[ctz(capacity)];
    if (slot == 0) {
      slot = this.allocate(capacity);
      if (this.ceiling > 0) this.states.reserve(this.values.capacity);
      this.states.resize(this.size);
    } else {
      this.spareLists[ctz(capacity)] = this.states[slot];
      this.initialise(slot, capacity);
    }
    memory.fill(this.states.at(slot), 0xff, Row.bytes(capacity));
    return slot;
  }

  /** Takes back a list whose weights have all been moved out. */
  releaseList(slot: i32, capacity: i32): void {
    this.moveCount = (this.moveCount + 1) & i32.MAX_VALUE;
    if (!this.reusesLists) return;
    this.states[slot] = this.spareLists[ctz(capacity)];
    this.spareLists[ctz(capacity)] = slot;
  }

  move(from: i32, to: i32): void {
    for (let i = 0; i < this.vectors.length; i++) {
      const vector = this.vectors[i];
      vector[to] = vector[from];
      vector[from] = this.initials[i];
    }
  }

  private initialise(slot: i32, count: i32): void {
    for (let i = 0; i < this.vectors.length; i++) Row.fill(this.vectors[i].at(slot), this.initials[i], count);
  }

  private growToCeiling(): void {
    const capacity = <i32>min<i64>(this.ceiling, MOST_SLOTS_AHEAD / (this.vectors.length + 1));
    for (let i = 0; i < this.vectors.length; i++) this.vectors[i].reserve(capacity);
  }
}
