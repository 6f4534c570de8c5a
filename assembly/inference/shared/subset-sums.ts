import { Heap } from '../../numeric/heap';
import { Doubles, Ints } from '../../numeric/vector';

/**
 * The non-empty subsets of some items, in ascending order of their summed costs. With the items sorted by cost, each
 * subset leads to two more: one that adds the item after its last, and one that takes that item instead of its last.
 */
export class SubsetSums {
  /** The items of the subset that `next` found, and their cost. */
  readonly subset: Ints = new Ints();
  sum: f64 = 0;

  /** Items are sorted only as far as they are needed. */
  private readonly unsorted: Heap = new Heap();
  private readonly sorted: Ints = new Ints();
  private readonly costs: Doubles = new Doubles();
  /** For each subset met: the rank of its last item, the subset of its others or −1, and its cost. */
  private readonly lasts: Ints = new Ints();
  private readonly rests: Ints = new Ints();
  private readonly sums: Doubles = new Doubles();
  private readonly queue: Heap = new Heap();

  clear(): void {
    this.unsorted.clear();
    this.queue.clear();
    this.sorted.length = this.costs.length = this.lasts.length = this.rests.length = this.sums.length = 0;
  }

  /** `cost` is 0 or more. An item whose cost is not finite is never taken. */
  add(item: i32, cost: f64): void {
    if (!isFinite(cost)) return;
    this.costs.padTo(item + 1);
    this.costs[item] = cost;
    this.unsorted.push(cost, item);
  }

  /** Finds the next subset, if there is one. */
  next(): bool {
    if (this.lasts.length == 0) this.offer(-1, 0);
    if (this.queue.isEmpty) return false;
    const found = this.queue.pop();
    this.offer(found, this.lasts[found] + 1);
    this.offer(this.rests[found], this.lasts[found] + 1);
    this.sum = this.sums[found];
    this.subset.length = 0;
    for (let rest = found; rest >= 0; rest = this.rests[rest])
      this.subset.push(this.sorted[this.lasts[rest]]);
    return true;
  }

  private offer(rest: i32, rank: i32): void {
    if (rank == this.sorted.length) {
      if (this.unsorted.isEmpty) return;
      this.sorted.push(this.unsorted.pop());
    }
    const sum = (rest < 0 ? 0 : this.sums[rest]) + this.costs[this.sorted[rank]];
    this.queue.push(sum, this.sums.length);
    this.lasts.push(rank);
    this.rests.push(rest);
    this.sums.push(sum);
  }
}
