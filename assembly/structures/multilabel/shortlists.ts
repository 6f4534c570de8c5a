import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';

/** Violations are ranked by their exponent and the first bits of their mantissa. */
const RANK_SHIFT = 19;

/**
 * Spares a solver that keeps pieces from meeting every label of every example. It gets only the most violated labels at a
 * time, and an example has places only for those that it has been given.
 */
export class Shortlists {
  /** For each example, the label at each place. */
  private readonly lists: Ints[] = [];
  /** For each label, a place that is its own in the open example's list if that agrees. */
  private readonly places: Ints = new Ints();

  constructor(
    exampleCount: i32,
    labels: i32,
    readonly size: i32,
  ) {
    for (let example = 0; example < exampleCount; example++) this.lists.push(new Ints());
    this.places.zeros(labels);
  }

  /** With room for what the next `violate` may add. */
  placeCount(example: i32): i32 {
    return min(this.places.length, this.lists[example].length + this.size);
  }

  /** Cuts `labels` to about the `size` of them with the largest `violations`, which are positive, and opens the example. */
  choose(example: i32, labels: Ints, violations: Floats): void {
    const list = this.lists[example];
    for (let place = 0; place < list.length; place++) this.places[list[place]] = place;
    if (labels.length <= this.size) return;
    let least = 0;
    for (let bit = 1 << 30; bit >= 1 << RANK_SHIFT; bit >>= 1)
      if (Shortlists.countFrom(violations, least | bit) >= this.size) least |= bit;
    const next = least + (1 << RANK_SHIFT);
    let ties = this.size - Shortlists.countFrom(violations, next);
    let kept = 0;
    for (let i = 0; i < labels.length; i++) {
      const bits = reinterpret<i32>(violations[i]);
      if (bits >= next || (bits >= least && ties-- > 0)) labels[kept++] = labels[i];
    }
    labels.length = kept;
  }

  /** After `choose` on the same example. */
  placeOf(example: i32, label: i32): i32 {
    const list = this.lists[example];
    const place = this.places[label];
    if (place < list.length && list[place] == label) return place;
    list.push(label);
    return list.length - 1;
  }

  /** Positive floats are in the order of their bits. */
  private static countFrom(values: Floats, bits: i32): i32 {
    let count = 0;
    let i = 0;
    for (; i + 4 <= values.length; i += 4)
      count += popcnt(i32x4.bitmask(i32x4.ge_s(v128.load(values.data + Row.bytes(i)), i32x4.splat(bits))));
    for (; i < values.length; i++) count += i32(reinterpret<i32>(values[i]) >= bits);
    return count;
  }
}
