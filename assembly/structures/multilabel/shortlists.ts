import { keepLargest } from '../../numeric/largest';
import { Floats, Ints } from '../../numeric/vector';

/**
 * Spares a solver that keeps pieces from meeting every label of every example. It gets only the most violated labels at a
 * time, and an example has places only for those that it has been given.
 */
export class Shortlists {
  /** For each example, the label at each place. */
  readonly lists: Ints[] = [];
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
    keepLargest(labels, violations, this.size);
  }

  /** After `choose` on the same example. */
  placeOf(example: i32, label: i32): i32 {
    const list = this.lists[example];
    const place = this.places[label];
    if (place < list.length && list[place] == label) return place;
    list.push(label);
    return list.length - 1;
  }
}
