// The LP relaxation of a tree whose score also has terms for pairs of arcs. The arcs' marginals μ lie in the polytope
// of trees, and that of a pair between max(0, μ + μ′ − 1) and min(μ, μ′). The tree factor's own distribution, with each
// pair at its better end, is a feasible point at every iterate.

import { Doubles, Ints } from '../../numeric/vector';
import { ArgmaxFactor } from '../lp/argmax-factor';
import { Factor } from '../lp/factor';
import { FactorLp } from '../lp/factor-lp';
import { Arcs, TreeSearch } from './arcs';

/** A tree with less weight is left out of the feasible point, which keeps that sparse. */
const LEAST_WEIGHT: f64 = 1e-5;

/** Scores two arcs that are both on. */
@final
class PairFactor extends Factor {
  first: i32 = 0;
  second: i32 = 0;
  bonus: f64 = 0;

  reset(): void {}

  best(scores: usize): f64 {
    const a = load<f64>(scores);
    const b = load<f64>(scores, 8);
    return max(max(0, a + b + this.bonus), max(a, b));
  }

  /** A negative bonus is a positive one on the first arc with the second off. */
  solve(linear: usize, penalty: f64, marginals: usize): void {
    const isFlipped = this.bonus < 0;
    const c = abs(this.bonus) / penalty;
    const a = load<f64>(linear) / penalty - (isFlipped ? c : 0);
    const b = isFlipped ? 1 - load<f64>(linear, 8) / penalty : load<f64>(linear, 8) / penalty;
    // The smaller of the two is drawn up by c, but no further than to meet the other.
    const middle = (a + b + c) / 2;
    const y = PairFactor.clamp(b, b + c, middle);
    store<f64>(marginals, PairFactor.clamp(0, 1, PairFactor.clamp(a, a + c, middle)));
    store<f64>(marginals, PairFactor.clamp(0, 1, isFlipped ? 1 - y : y), 8);
  }

  /** The best marginal of the pair, given those of the arcs. */
  @inline
  amount(arcs: Doubles): f64 {
    const a = arcs[this.first];
    const b = arcs[this.second];
    return this.bonus > 0 ? min(a, b) : max(0, a + b - 1);
  }

  private static clamp(low: f64, high: f64, value: f64): f64 {
    return f64x2.extract_lane(
      f64x2.pmin(f64x2.pmax(f64x2.splat(value), f64x2.splat(low)), f64x2.splat(high)),
      0,
    );
  }
}

/** Allows the sets of arcs that are trees. */
class TreeFactor extends ArgmaxFactor {
  readonly words: Ints = new Ints();
  readonly heads: Ints = new Ints();
  readonly table: Arcs = new Arcs();

  constructor(private readonly search: TreeSearch) {
    super();
  }

  argmax(scores: usize, onLinks: Ints): f64 {
    for (let arc = 0; arc < this.size; arc++)
      this.table.set(this.words[arc], this.heads[arc], load<f64>(scores + 8 * arc));
    this.search.run(this.table);
    for (let arc = 0; arc < this.size; arc++) {
      if (this.search.heads[this.words[arc] - 1] == this.heads[arc]) onLinks.push(arc);
    }
    return 0;
  }

  cost(): f64 {
    return 1 + <f64>this.table.values.length / 2;
  }
}

/** Call `begin`, add arcs that hold a tree and then pairs, and `run`. */
export class TreeLp extends FactorLp {
  /** The best feasible point found, by arc. It is the best tree if `isIntegral`. */
  readonly point: Doubles = new Doubles();
  /** The best tree found. */
  readonly bestHeads: Ints = new Ints();
  hasBonuses: bool = false;
  private pointScore: f64 = 0;
  private readonly tree: TreeFactor;
  private readonly pairs: PairFactor[] = [];
  private pairCount: i32 = 0;
  private readonly mixture: Doubles = new Doubles();
  private readonly corner: Doubles = new Doubles();
  private readonly onArcs: Ints = new Ints();

  constructor(search: TreeSearch) {
    super();
    this.tree = new TreeFactor(search);
  }

  begin(length: i32): void {
    this.clear();
    this.tree.table.reset(length, -Infinity);
    this.tree.words.length = this.tree.heads.length = this.pairCount = 0;
    this.bestHeads.zeros(length);
    this.hasBonuses = false;
  }

  wordOf(arc: i32): i32 {
    return this.tree.words[arc];
  }

  headOf(arc: i32): i32 {
    return this.tree.heads[arc];
  }

  /** Arcs are numbered from 0. */
  addArc(word: i32, head: i32, score: f64): i32 {
    this.tree.words.push(word);
    this.tree.heads.push(head);
    return this.addBinary(score);
  }

  /** Pairs are numbered from 0. */
  addPair(first: i32, second: i32, bonus: f64): void {
    if (this.pairCount == this.pairs.length) this.pairs.push(new PairFactor());
    const pair = this.pairs[this.pairCount++];
    pair.first = first;
    pair.second = second;
    pair.bonus = bonus;
    if (bonus != 0) this.hasBonuses = true;
    this.link(first);
    this.link(second);
    this.addFactor(pair);
  }

  /** As `solve`. */
  run(state: Ints | null): f64 {
    this.addTree();
    const bound = this.solve(state);
    for (let arc = 0; this.isIntegral && arc < this.scores.length; arc++)
      this.point[arc] = this.labelling[arc];
    return bound;
  }

  /** Where no pair has a bonus, finds the best tree exactly, and returns its score. */
  runWithoutBonuses(): f64 {
    this.addTree();
    this.labelling.zeros(this.scores.length);
    this.labellingScore = -Infinity;
    this.mixture.copy(this.scores);
    this.round();
    this.isIntegral = true;
    return this.labellingScore;
  }

  pairAmount(pair: i32): f64 {
    return this.pairs[pair].amount(this.point);
  }

  protected primalValue(): f64 {
    const tree = this.tree;
    const mixture = this.mixture;
    let total: f64 = 0;
    mixture.zeros(this.scores.length);
    for (let c = 0; c < tree.count; c++) if (tree.weights[c] > LEAST_WEIGHT) total += tree.weights[c];
    for (let c = 0; c < tree.count; c++) {
      for (let i = tree.starts[c]; tree.weights[c] > LEAST_WEIGHT && i < tree.starts[c + 1]; i++)
        mixture[tree.onLinks[i]] += tree.weights[c] / total;
    }
    return this.offer(mixture);
  }

  /** Takes the tree that shares most with the last mixture. */
  protected round(): void {
    const onArcs = this.onArcs;
    onArcs.length = 0;
    this.tree.argmax(this.mixture.data, onArcs);
    this.corner.zeros(this.scores.length);
    for (let i = 0; i < onArcs.length; i++) this.corner[onArcs[i]] = 1;
    const score = this.offer(this.corner);
    if (!(score > this.labellingScore)) return;
    this.labellingScore = score;
    for (let arc = 0; arc < this.scores.length; arc++) this.labelling[arc] = <i32>this.corner[arc];
    for (let i = 0; i < onArcs.length; i++)
      this.bestHeads[this.wordOf(onArcs[i]) - 1] = this.headOf(onArcs[i]);
  }

  private addTree(): void {
    for (let arc = 0; arc < this.scores.length; arc++) this.link(arc);
    this.addFactor(this.tree);
    this.pointScore = -Infinity;
    this.point.zeros(this.scores.length);
  }

  /** Scores a feasible point, and keeps it if it is the best. */
  private offer(amounts: Doubles): f64 {
    let score: f64 = 0;
    for (let arc = 0; arc < amounts.length; arc++) score += amounts[arc] * this.scores[arc];
    for (let i = 0; i < this.pairCount; i++) score += this.pairs[i].bonus * this.pairs[i].amount(amounts);
    if (score > this.pointScore) {
      this.pointScore = score;
      this.point.copy(amounts);
    }
    return score;
  }
}
