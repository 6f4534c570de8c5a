// The relaxation of `PairedArcs` by the primal-dual hybrid gradient (Chambolle and Pock, 2011), which suits training:
// an iteration is cheap, and a pair needs one number. A pair's term is the least over t in [0, 1] of
//
//   b·(t·μ + (1 − t)·μ′)  if its bonus b is positive,     b·t·(μ + μ′ − 1)  if not.
//
// So at any t the score is linear in μ, with slopes g, and the best tree for those bounds the optimum. An iteration is
//
//   x = the projection of μ + g/η on the polytope;   t moves down its slope at 2x − μ, by a step in proportion to η.
//
// `Relaxation` lengthens these steps, anchors them and chooses η. x is a mixture of trees, so it is always feasible.

import { Quad, Row } from '../../numeric/simd';
import { Doubles, Floats, Ints } from '../../numeric/vector';
import { Relaxation, ROUNDING_ERROR, SETTLED } from '../lp/relaxation';
import { PairedArcs } from './paired-arcs';
import { LEAST_WEIGHT, TreeFactor } from './tree-factor';

/** A tree with less weight than this share of the relative tolerance is left out of the feasible point. */
const TOLERANCE_SHARE: f64 = 0.5;
/** The trees that an iteration may add. A warm start has most of those it needs. */
const PIVOTS = 3;
/** One quad, so that its lanes can be read by number. */
const RISES = memory.data(16, 16);

export class PrimalDualTreeLp extends Relaxation {
  /** The best feasible point found, by arc. It is the best tree if `isIntegral`. */
  readonly point: Doubles = new Doubles();
  private pointScore: f64 = 0;
  private readonly bestTree: Doubles = new Doubles();
  private readonly mixture: Doubles = new Doubles();
  private readonly corner: Doubles = new Doubles();
  /** By arc: μ, its anchor, x, 2x − μ, g at t = 0, g, g + η·μ, and its load, which is the sum of its pairs' |b|. */
  private readonly marginals: Doubles = new Doubles();
  private readonly anchorMarginals: Doubles = new Doubles();
  private readonly projection: Doubles = new Doubles();
  private readonly reflection: Floats = new Floats();
  private readonly firstSlopes: Doubles = new Doubles();
  private readonly slopes: Doubles = new Doubles();
  private readonly linear: Doubles = new Doubles();
  private readonly loads: Doubles = new Doubles();
  /** By pair, padded to quads: t, its anchor, b, and its step over η. */
  private readonly shares: Floats = new Floats();
  private readonly anchorShares: Floats = new Floats();
  private readonly bonuses: Floats = new Floats();
  private readonly rates: Floats = new Floats();

  constructor(
    private readonly arcs: PairedArcs,
    private readonly tree: TreeFactor,
  ) {
    super();
  }

  /** Returns `bound`. `state` is a warm start, which the caller keeps: empty at first, and for the same arcs and pairs. */
  solve(state: Ints | null): f64 {
    const tree = this.tree;
    tree.size = this.arcs.scores.length;
    tree.reset();
    tree.maxPivots = PIVOTS;
    this.pointScore = -Infinity;
    this.point.zeros(tree.size);
    this.sweepWork = 1;
    this.penalty = this.weighPairs();
    if (!isFinite(this.penalty)) return NaN;
    if (this.penalty > 0) this.relax(state);
    else {
      // A new guess at unknown heads finds the old one by scores without bonuses, and must find it exactly.
      this.labellingScore = -Infinity;
      this.mixture.copy(this.arcs.scores);
      this.round();
      this.bound = this.labellingScore;
      this.isIntegral = true;
    }
    if (this.isIntegral) this.point.copy(this.bestTree);
    return this.bound;
  }

  /** Sets up the pairs for a cold start, and returns the mean of `loads`. */
  private weighPairs(): f64 {
    const arcs = this.arcs;
    const count = arcs.bonuses.length;
    const padded = Quad.pad(count);
    const loads = this.loads;
    const slopes = this.firstSlopes;
    slopes.copy(arcs.scores);
    loads.zeros(slopes.length);
    this.bonuses.zeros(padded);
    this.shares.zeros(padded);
    this.rates.zeros(padded);
    // The padding pairs arc 0 with itself.
    arcs.firsts.padTo(padded);
    arcs.seconds.padTo(padded);
    let total: f64 = 0;
    for (let pair = 0; pair < count; pair++) {
      const bonus = <f32>arcs.bonuses[pair];
      const size = <f64>abs(bonus);
      this.bonuses[pair] = bonus;
      this.shares[pair] = 0.5 * f32(bonus >= 0);
      slopes[arcs.seconds[pair]] += (size + bonus) / 2;
      loads[arcs.firsts[pair]] += size;
      loads[arcs.seconds[pair]] += size;
      total += 2 * size;
    }
    // Steps of |b|·t up to η·|b| over the two arcs' loads are short enough to converge.
    for (let pair = 0; pair < count; pair++)
      this.rates[pair] = <f32>(1 / (loads[arcs.firsts[pair]] + loads[arcs.seconds[pair]] + 1e-30));
    return total / <f64>max(1, loads.length);
  }

  protected restart(): bool {
    this.slopes.copy(this.firstSlopes);
    for (let pair = 0; pair < this.arcs.bonuses.length; pair++) this.addSlopes(pair, this.shares[pair]);
    if (this.tree.count > 0) this.tree.mixture(0, this.marginals);
    else this.tree.corner(this.slopes, this.marginals);
    return true;
  }

  /** Adds to g what it gains as a pair's t rises by this much. */
  @inline
  private addSlopes(pair: i32, rise: f64): void {
    const bonus = <f64>this.bonuses[pair];
    this.slopes[this.arcs.firsts[pair]] += rise * bonus;
    this.slopes[this.arcs.seconds[pair]] -= rise * abs(bonus);
  }

  protected iterate(): void {
    const count = this.tree.size;
    const marginals = this.marginals.data;
    const slopes = this.slopes.data;
    const linear = this.linear.resize(count);
    const projection = this.projection.resize(count);
    const reflection = this.reflection.resize(count);
    const anchors = this.pullBack > 0 ? this.anchorMarginals.data : marginals;
    const end = (<usize>count) << 3;
    const penalty = this.penalty;
    const step: f64 = this.step;
    const pullBack: f64 = this.pullBack;
    for (let at: usize = 0; at < end; at += 8)
      store<f64>(linear + at, load<f64>(slopes + at) + penalty * load<f64>(marginals + at));
    this.tree.solve(linear, penalty, projection);
    let movement: f64 = 0;
    for (let at: usize = 0; at < end; at += 8) {
      const before = load<f64>(marginals + at);
      const change = load<f64>(projection + at) - before;
      const moved = before + step * change;
      store<f32>(reflection + (at >> 1), <f32>(before + 2 * change));
      store<f64>(marginals + at, moved + pullBack * (load<f64>(anchors + at) - moved));
      movement += change * change;
    }
    this.movement = movement > SETTLED ? movement : 0;
    this.stepShares();
    this.work += this.sweepWork;
  }

  private stepShares(): void {
    const step = this.step;
    const firsts = this.arcs.firsts.data;
    const seconds = this.arcs.seconds.data;
    const reflection = this.reflection.data;
    const shares = this.shares.data;
    const anchors = this.pullBack > 0 ? this.anchorShares.data : shares;
    const length = f32x4.splat(step * <f32>this.penalty);
    const pullBack = f32x4.splat(this.pullBack);
    const zero = f32x4.splat(0);
    const one = f32x4.splat(1);
    let residual = zero;
    for (let at: usize = 0, end = Row.bytes(this.shares.length); at < end; at += 16) {
      const a = PrimalDualTreeLp.gather(reflection, firsts + at);
      const b = PrimalDualTreeLp.gather(reflection, seconds + at);
      const bonus = v128.load(this.bonuses.data + at);
      const slope = f32x4.sub(v128.bitselect(f32x4.sub(one, a), a, f32x4.lt(bonus, zero)), b);
      const before = v128.load(shares + at);
      const moved = f32x4.sub(before, f32x4.mul(f32x4.mul(length, v128.load(this.rates.data + at)), slope));
      const clipped = f32x4.pmin(one, f32x4.pmax(zero, moved));
      const after = Quad.addProduct(clipped, pullBack, f32x4.sub(v128.load(anchors + at), clipped));
      const rise = f32x4.sub(after, before);
      v128.store(shares + at, after);
      residual = Quad.addProduct(residual, f32x4.mul(f32x4.abs(bonus), slope), f32x4.sub(before, clipped));
      v128.store(RISES, rise);
      for (let lanes = i32x4.bitmask(f32x4.ne(rise, zero)); lanes != 0; lanes &= lanes - 1)
        this.addSlopes(<i32>(at >> 2) + ctz(lanes), Row.get(RISES, ctz(lanes)));
    }
    const disagreement = <f64>Quad.sum(residual) / (step * this.penalty);
    this.disagreement = disagreement > SETTLED ? disagreement : 0;
  }

  @inline
  private static gather(values: usize, indices: usize): v128 {
    let quad = v128.load32_zero(values + 4 * load<i32>(indices));
    quad = v128.load32_lane(values + 4 * load<i32>(indices, 4), quad, 1);
    quad = v128.load32_lane(values + 4 * load<i32>(indices, 8), quad, 2);
    return v128.load32_lane(values + 4 * load<i32>(indices, 12), quad, 3);
  }

  protected anchor(): void {
    this.anchorMarginals.copy(this.marginals);
    this.anchorShares.copy(this.shares);
  }

  protected dualValue(): f64 {
    let sum = f64x2.splat(0);
    for (let at: usize = 0; at < Row.bytes(this.shares.length); at += 16) {
      const penalties = f32x4.pmin(f32x4.splat(0), v128.load(this.bonuses.data + at));
      sum = f64x2.add(sum, Quad.wideProduct(penalties, v128.load(this.shares.data + at)));
    }
    const top = this.tree.best(this.slopes.data);
    this.noise = ROUNDING_ERROR * (abs(top) - Quad.wideSum(sum) + this.typicalPenalty);
    return top - Quad.wideSum(sum);
  }

  protected primalValue(): f64 {
    this.tree.mixture(max(LEAST_WEIGHT, TOLERANCE_SHARE * this.relativeTolerance), this.mixture);
    this.offer(this.mixture);
    return this.pointScore;
  }

  /** Takes the tree that shares most with the last mixture. */
  protected round(): void {
    this.tree.corner(this.mixture, this.corner);
    const score = this.offer(this.corner);
    if (score <= this.labellingScore) return;
    this.labellingScore = score;
    this.bestTree.copy(this.corner);
  }

  /** Scores a feasible point, and keeps it if it is the best. */
  private offer(marginals: Doubles): f64 {
    const score = this.arcs.score(marginals);
    if (score > this.pointScore) {
      this.pointScore = score;
      this.point.copy(marginals);
    }
    return score;
  }

  protected lowestScore(): f64 {
    return -Infinity;
  }

  protected savedWords(): i32 {
    return this.shares.length + this.tree.savedWords();
  }

  protected save(target: usize): void {
    memory.copy(target, this.shares.data, Row.bytes(this.shares.length));
    this.tree.save(target + Row.bytes(this.shares.length));
  }

  protected load(source: usize): void {
    memory.copy(this.shares.data, source, Row.bytes(this.shares.length));
    this.tree.load(source + Row.bytes(this.shares.length));
  }
}
