// The n best matchings, by Murty's partitioning. The matchings left in a set, once its best is listed, split by the
// first left item at which they differ from that one. The best score of each subset is two short searches away
// from the duals at hand, so a subset is solved only when its turn comes.

import { Heap } from '../../numeric/heap';
import { Doubles, Ints } from '../../numeric/vector';
import { Matcher, NONE } from './matching';

export class MatchingRanking {
  // A subset agrees with the listed matching of rank `parents[s]` before the left item `splits[s]`, and not at it.
  private readonly parents: Ints = new Ints();
  private readonly splits: Ints = new Ints();
  private readonly bestScores: Doubles = new Doubles();
  /** The subset that each listed matching was the best of. */
  private readonly sources: Ints = new Ints();
  /** The subsets still to list, best first. */
  private readonly waiting: Heap = new Heap();
  /** The n − 1 best subsets so far, worst first, and the score of the next, which a new one has to beat. */
  private readonly leaders: Heap = new Heap();
  private floor: f64 = 0;
  /** The pairs that the subset in hand rules out, and their scores. */
  private readonly hidden: Ints = new Ints();
  private readonly hiddenScores: Doubles = new Doubles();

  /** Lists up to `n` matchings, each as the pair of every left item, and returns the best score. */
  run(matcher: Matcher, n: i32, outputs: Ints, outputScores: Doubles): f64 {
    const best = matcher.run();
    outputs.length = outputScores.length = 0;
    if (!isFinite(best)) return best;
    this.parents.length = this.splits.length = this.bestScores.length = this.sources.length = 0;
    this.waiting.clear();
    this.leaders.clear();
    this.floor = -Infinity;
    if (n > 0) this.offer(NONE, 0, best, n);
    for (let rank = 0, score = best; rank < n && !this.waiting.isEmpty; rank++) {
      const subset = this.waiting.pop();
      // Rounding must not leave the scores out of order.
      if (rank > 0) score = min(score, this.solve(matcher, subset, outputs));
      this.sources.push(subset);
      outputs.append(matcher.mates.data, matcher.leftCount);
      outputScores.push(score);
      for (let left = this.splits[subset]; rank + 1 < n && left < matcher.leftCount; left++) {
        if (matcher.isFixed(left)) continue;
        const cost = matcher.costOfChange(left, score - this.floor);
        if (cost < Infinity) this.offer(rank, left, score - cost, n);
        matcher.fix(left, matcher.mates[left]);
      }
      for (let i = 0; i < this.hidden.length; i++) matcher.scores[this.hidden[i]] = this.hiddenScores[i];
      this.hidden.length = this.hiddenScores.length = 0;
    }
    return best;
  }

  private offer(parent: i32, split: i32, score: f64, n: i32): void {
    const subset = this.parents.length;
    this.parents.push(parent);
    this.splits.push(split);
    this.bestScores.push(score);
    this.waiting.push(-score, subset);
    this.leaders.push(score, subset);
    if (subset + 1 >= n) this.floor = this.bestScores[this.leaders.pop()];
  }

  private solve(matcher: Matcher, subset: i32, outputs: Ints): f64 {
    const split = this.splits[subset];
    const size = matcher.leftCount;
    matcher.reset();
    for (let left = 0; left < split; left++) matcher.fix(left, outputs[this.parents[subset] * size + left]);
    // Each ancestor that split at the same item rules out one more of its choices.
    for (
      let s = subset;
      this.parents[s] != NONE && this.splits[s] == split;
      s = this.sources[this.parents[s]]
    ) {
      const pair = outputs[this.parents[s] * size + split];
      if (pair == NONE) {
        matcher.required = split;
        continue;
      }
      this.hidden.push(pair);
      this.hiddenScores.push(matcher.scores[pair]);
      matcher.scores[pair] = -Infinity;
    }
    return matcher.complete();
  }
}
