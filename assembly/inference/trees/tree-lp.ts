// A good tree for `PairedArcs`, by rounding the solution of their relaxation, in which each pair is a factor.

import { Doubles, Ints } from '../../numeric/vector';
import { Factor } from '../lp/factor';
import { FactorLp } from '../lp/factor-lp';
import { PairedArcs } from './paired-arcs';
import { LEAST_WEIGHT, TreeFactor } from './tree-factor';

function swapped(lanes: v128): v128 {
  return i64x2.shuffle(lanes, lanes, 1, 0);
}

/** Scores two arcs that are both on. */
@final
class PairFactor extends Factor {
  first: i32 = 0;
  second: i32 = 0;
  bonus: f64 = 0;

  reset(): void {}

  best(scores: usize): f64 {
    const both = v128.load(scores);
    const ends = f64x2.replace_lane(f64x2.splat(0), 1, load<f64>(scores) + load<f64>(scores, 8) + this.bonus);
    const tops = f64x2.pmax(both, ends);
    return f64x2.extract_lane(f64x2.pmax(tops, swapped(tops)), 0);
  }

  solve(linear: usize, penalty: f64, marginals: usize): void {
    v128.store(marginals, this.marginalsFor(v128.load(linear), f64x2.splat(penalty)));
  }

  /** A negative bonus is a positive one on the first arc with the second off. */
  @inline
  marginalsFor(linear: v128, penalty: v128): v128 {
    const zero = f64x2.splat(0);
    const one = f64x2.splat(1);
    const isFlipped = f64x2.lt(f64x2.splat(this.bonus), zero);
    const flipsSecond = v128.and(isFlipped, i64x2(0, -1));
    const c = f64x2.div(f64x2.splat(abs(this.bonus)), penalty);
    const given = f64x2.div(linear, penalty);
    const ab = v128.bitselect(f64x2.sub(one, given), f64x2.sub(given, v128.and(c, isFlipped)), flipsSecond);
    // The smaller of the two is drawn up by c, but no further than to meet the other.
    const middle = f64x2.mul(f64x2.add(f64x2.add(ab, swapped(ab)), c), f64x2.splat(0.5));
    const xy = f64x2.pmin(f64x2.pmax(middle, ab), f64x2.add(ab, c));
    return f64x2.pmin(f64x2.pmax(v128.bitselect(f64x2.sub(one, xy), xy, flipsSecond), zero), one);
  }
}

export class TreeLp extends FactorLp {
  /** The best tree found. */
  readonly bestHeads: Ints = new Ints();
  private readonly pairs: PairFactor[] = [];
  private readonly mixture: Doubles = new Doubles();
  private readonly corner: Doubles = new Doubles();

  constructor(
    private readonly arcs: PairedArcs,
    private readonly tree: TreeFactor,
  ) {
    super();
  }

  run(): void {
    const arcs = this.arcs;
    this.clear();
    this.bestHeads.zeros(arcs.length);
    for (let arc = 0; arc < arcs.scores.length; arc++) this.addBinary(arcs.scores[arc]);
    for (let i = 0; i < arcs.bonuses.length; i++) {
      if (i == this.pairs.length) this.pairs.push(new PairFactor());
      const pair = this.pairs[i];
      pair.first = arcs.firsts[i];
      pair.second = arcs.seconds[i];
      pair.bonus = arcs.bonuses[i];
      this.link(pair.first);
      this.link(pair.second);
      this.addFactor(pair);
    }
    for (let arc = 0; arc < arcs.scores.length; arc++) this.link(arc);
    this.addFactor(this.tree);
    this.solve();
  }

  /** The pairs are most of the factors, and each is too little work for a call. Pair i has the links 2i and 2i + 1. */
  protected solveFactors(_first: i32): void {
    const penalty = f64x2.splat(this.penalty);
    const isAwake = this.isAwake.data;
    const isStale = this.isStale.data;
    const consensus = this.consensus.data;
    const multipliers = this.multipliers.data;
    const marginals = this.marginals.data;
    let solved = 0;
    for (let i = 0, count = this.arcs.bonuses.length; i < count; i++) {
      if (!load<i32>(isAwake + 4 * i)) continue;
      store<i32>(isAwake + 4 * i, 0);
      const pair = this.pairs[i];
      const first = isStale + 4 * pair.first;
      const second = isStale + 4 * pair.second;
      const p = v128.load64_lane(
        consensus + 8 * pair.second,
        v128.load64_zero(consensus + 8 * pair.first),
        1,
      );
      const x = pair.marginalsFor(f64x2.add(v128.load(multipliers + 16 * i), f64x2.mul(penalty, p)), penalty);
      const changes = i64x2.bitmask(f64x2.ne(x, v128.load(marginals + 16 * i)));
      v128.store(marginals + 16 * i, x);
      store<i32>(first, load<i32>(first) | (changes & 1));
      store<i32>(second, load<i32>(second) | (changes >> 1));
      solved++;
    }
    if (solved > 0) this.work += solved * this.pairs[0].cost();
    super.solveFactors(this.arcs.bonuses.length);
  }

  /** The tree factor's own distribution is a feasible point at every iterate. */
  protected primalValue(): f64 {
    this.tree.mixture(LEAST_WEIGHT, this.mixture);
    return this.arcs.score(this.mixture);
  }

  /** Takes the tree that shares most with the last mixture. */
  protected round(): void {
    const arcs = this.arcs;
    const corner = this.corner;
    this.tree.corner(this.mixture, corner);
    const score = arcs.score(corner);
    if (!(score > this.labellingScore)) return;
    this.labellingScore = score;
    for (let arc = 0; arc < corner.length; arc++)
      if (corner[arc] > 0) this.bestHeads[arcs.words[arc] - 1] = arcs.heads[arc];
  }
}
