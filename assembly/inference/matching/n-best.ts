import { Heap } from '../../numeric/heap';
import { Doubles, Ints } from '../../numeric/vector';
import { LawlerRanking } from '../shared/lawler';
import { Matcher, NONE } from './matching';

/**
 * The n best matchings, each as the pair of every left item, after Murty. The best score of each subset is two short
 * searches away from the duals at hand, so a subset is solved only when its turn comes.
 */
export class MatchingRanking extends LawlerRanking {
  private matcher!: Matcher;
  private wanted: i32 = 0;
  /** The n − 1 best subsets so far, worst first, and the score of the next, which a new one has to beat. */
  private readonly leaders: Heap = new Heap();
  private floor: f64 = 0;
  /** The scores of the pairs, before a subset rules any out. */
  private readonly unlimited: Doubles = new Doubles();

  /** Lists up to `n`, and returns the best score. It overwrites the matcher's scores. */
  run(matcher: Matcher, n: i32, outputs: Ints, outputScores: Doubles): f64 {
    this.matcher = matcher;
    this.wanted = n;
    this.leaders.clear();
    this.floor = -Infinity;
    this.unlimited.copy(matcher.scores);
    return this.list(matcher.mates, matcher.leftCount, n, outputs, outputScores);
  }

  protected solve(parent: i32, split: i32, excluded: Ints): f64 {
    const matcher = this.matcher;
    matcher.scores.copy(this.unlimited);
    matcher.reset();
    for (let left = 0; left < split; left++) matcher.fix(left, this.choiceOf(parent, left));
    for (let i = 0; i < excluded.length; i++) {
      if (excluded[i] == NONE) matcher.required = split;
      else matcher.scores[excluded[i]] = -Infinity;
    }
    return matcher.complete();
  }

  protected partition(rank: i32, first: i32, score: f64): void {
    const matcher = this.matcher;
    for (let left = first; left < matcher.leftCount; left++) {
      if (matcher.isFixed(left)) continue;
      this.offer(rank, left, score - matcher.costOfChange(left, score - this.floor));
      matcher.fix(left, matcher.mates[left]);
    }
  }

  protected offer(parent: i32, split: i32, score: f64): void {
    if (!isFinite(score)) return;
    this.leaders.push(score, this.bestScores.length);
    super.offer(parent, split, score);
    if (this.bestScores.length >= this.wanted) this.floor = this.bestScores[this.leaders.pop()];
  }
}
