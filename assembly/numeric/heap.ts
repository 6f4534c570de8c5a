import { Doubles, Ints } from './vector';

/** A binary heap of integers, the one with the least key first. */
export class Heap {
  private readonly keys: Doubles = new Doubles();
  private readonly items: Ints = new Ints();

  get isEmpty(): bool {
    return this.items.length == 0;
  }

  clear(): void {
    this.keys.length = this.items.length = 0;
  }

  push(key: f64, item: i32): void {
    let hole = this.items.length;
    this.keys.push(key);
    this.items.push(item);
    while (hole > 0 && key < this.keys[(hole - 1) >> 1]) hole = this.fill(hole, (hole - 1) >> 1);
    this.keys[hole] = key;
    this.items[hole] = item;
  }

  pop(): i32 {
    const least = this.items[0];
    const last = this.items.length - 1;
    let hole = 0;
    for (let child = 1; child < last; child = 2 * hole + 1) {
      if (child + 1 < last && this.keys[child + 1] < this.keys[child]) child++;
      if (this.keys[last] <= this.keys[child]) break;
      hole = this.fill(hole, child);
    }
    this.fill(hole, last);
    this.keys.length = this.items.length = last;
    return least;
  }

  /** Moves an entry into the hole, and returns the hole that it leaves. */
  @inline
  private fill(hole: i32, from: i32): i32 {
    this.keys[hole] = this.keys[from];
    this.items[hole] = this.items[from];
    return from;
  }
}
