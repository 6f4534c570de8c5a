import { Doubles, Ints } from '../../numeric/vector';

/**
 * Some arcs of a sentence, which hold a tree, with a score for each and a bonus for some pairs of them. Both are
 * numbered from 0. In the LP relaxation, the arcs' marginals μ lie in the polytope of trees, and that of a pair between
 * max(0, μ + μ′ − 1) and min(μ, μ′).
 */
export class PairedArcs {
  length: i32 = 0;
  /** By arc. */
  readonly words: Ints = new Ints();
  readonly heads: Ints = new Ints();
  readonly scores: Doubles = new Doubles();
  /** By pair. */
  readonly firsts: Ints = new Ints();
  readonly seconds: Ints = new Ints();
  readonly bonuses: Doubles = new Doubles();

  begin(length: i32): void {
    this.length = length;
    this.words.length = this.heads.length = this.scores.length = 0;
    this.firsts.length = this.seconds.length = this.bonuses.length = 0;
  }

  addArc(word: i32, head: i32, score: f64): i32 {
    this.words.push(word);
    this.heads.push(head);
    this.scores.push(score);
    return this.scores.length - 1;
  }

  @inline
  addPair(first: i32, second: i32, bonus: f64): void {
    this.firsts.push(first);
    this.seconds.push(second);
    this.bonuses.push(bonus);
  }

  /** The best marginal of a pair, given those of the arcs. */
  @inline
  amount(pair: i32, marginals: Doubles): f64 {
    const a = f64x2.splat(marginals[this.firsts[pair]]);
    const b = f64x2.splat(marginals[this.seconds[pair]]);
    return f64x2.extract_lane(PairedArcs.amounts(a, b, f64x2.splat(this.bonuses[pair])), 0);
  }

  /** The score of a point of the polytope, with each pair at its better end. */
  score(marginals: Doubles): f64 {
    const data = marginals.data;
    const firsts = this.firsts.data;
    const seconds = this.seconds.data;
    const bonuses = this.bonuses.data;
    let score: f64 = 0;
    for (let arc = 0; arc < marginals.length; arc++) score += marginals[arc] * this.scores[arc];
    for (let at: usize = 0, end = (<usize>this.bonuses.length) << 2; at < end; at += 4) {
      const a = v128.load64_zero(data + 8 * load<i32>(firsts + at));
      const b = v128.load64_zero(data + 8 * load<i32>(seconds + at));
      const bonus = v128.load64_zero(bonuses + 2 * at);
      score += f64x2.extract_lane(f64x2.mul(bonus, PairedArcs.amounts(a, b, bonus)), 0);
    }
    return score;
  }

  @inline
  private static amounts(a: v128, b: v128, bonus: v128): v128 {
    const least = f64x2.pmax(f64x2.splat(0), f64x2.sub(f64x2.add(a, b), f64x2.splat(1)));
    return v128.bitselect(f64x2.pmin(a, b), least, f64x2.gt(bonus, f64x2.splat(0)));
  }
}
