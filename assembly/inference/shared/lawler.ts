import { Heap } from '../../numeric/heap';
import { Doubles, Ints } from '../../numeric/vector';

/**
 * The n best outputs by Lawler's method, where an output is a list of choices. Once the best of a subset is listed, the
 * rest of that subset splits by the first position at which they differ from it.
 */
export abstract class LawlerRanking {
  /** For each subset: the rank of the output that it split from or −1, the position at which it did, and its best score. */
  private readonly parents: Ints = new Ints();
  private readonly splits: Ints = new Ints();
  protected readonly bestScores: Doubles = new Doubles();
  /** The subset that each listed output was the best of. */
  protected readonly sources: Ints = new Ints();
  private readonly queue: Heap = new Heap();
  private readonly excluded: Ints = new Ints();
  private outputs!: Ints;
  protected size: i32 = 0;

  /**
   * Finds the best output that agrees with the one of rank `parent` before `split`, and there makes none of the
   * `excluded` choices. Returns its score. With the parent −1, every output counts.
   */
  protected abstract solve(parent: i32, split: i32, excluded: Ints): f64;

  /** Lists up to `n` outputs end to end, and returns the best score. `solve` leaves its `size` choices in `found`. */
  protected list(found: Ints, size: i32, n: i32, outputs: Ints, scores: Doubles): f64 {
    this.outputs = outputs;
    this.size = size;
    this.queue.clear();
    this.parents.length = this.splits.length = this.bestScores.length = this.sources.length = 0;
    outputs.length = scores.length = 0;
    const best = this.solveSubset(-1, 0);
    this.offer(-1, 0, best);
    for (let rank = 0, score = best; rank < n && !this.queue.isEmpty; rank++) {
      const subset = this.queue.pop();
      // Rounding must not leave the scores out of order.
      if (rank > 0) score = min(score, this.solveSubset(this.parents[subset], this.splits[subset]));
      this.sources.push(subset);
      outputs.append(found.data, size);
      scores.push(score);
      if (rank + 1 < n) this.partition(rank, this.splits[subset], score);
    }
    return best;
  }

  /** Offers the subsets that split from the output just listed, at each position from `first` on. */
  protected partition(rank: i32, first: i32, _score: f64): void {
    for (let split = first; split < this.size; split++)
      this.offer(rank, split, this.solveSubset(rank, split));
  }

  protected offer(parent: i32, split: i32, score: f64): void {
    if (!isFinite(score)) return;
    this.queue.push(-score, this.parents.length);
    this.parents.push(parent);
    this.splits.push(split);
    this.bestScores.push(score);
  }

  protected choiceOf(rank: i32, position: i32): i32 {
    return this.outputs[rank * this.size + position];
  }

  /** Each ancestor that split at the same position rules out one more choice there. */
  private solveSubset(parent: i32, split: i32): f64 {
    this.excluded.length = 0;
    for (let rank = parent; rank >= 0; ) {
      const subset = this.sources[rank];
      this.excluded.push(this.choiceOf(rank, split));
      rank = this.splits[subset] == split ? this.parents[subset] : -1;
    }
    return this.solve(parent, split, this.excluded);
  }
}
