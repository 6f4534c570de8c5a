// Where the outputs are the integer points of {0 ≤ z ≤ 1, A·z = b}, learning is the saddle point
//
//     min over w, ν   max over 0 ≤ z ≤ 1   R(w) + Σ_i cost_i · [(F_iᵀw + ℓ_i)ᵀ(z_i − z*_i) − ν_iᵀ(A_i·z_i − b_i)],
//
// with ν ≥ 0 on rows that are ≤. A sweep is one step of primal-dual hybrid gradient. Each coordinate's step size is
// one over the sum of its row or column (Pock and Chambolle), weighed by how far w and ν have lately moved against
// z, and by how loose each variable of z is: most rest at a bound, and need not slow the rest. Steps are reflected
// and drawn towards an anchor (Halpern), which restarts as they shrink (Lu and Yang).
//
// The iterates break A·z = b, so they never enter the certificate. After each pass the dual point moves towards
// their repair by a line search, and the primal is that of the best weights seen, by the structure's own inference.

import { Parts } from '../../../features/store/parts';
import { Quad, Row } from '../../../numeric/simd';
import { Floats } from '../../../numeric/vector';
import { LinearFeatures } from '../../features/linear';
import { BestWeights } from '../best-weights';
import { Problem } from '../problem';
import { Solver } from '../solver';
import { Polytopes, TINY } from './min-max-polytopes';
import { scatter } from './scatter';

/** A pass takes a share of the steps so far, within these bounds. */
const FEWEST_STEPS = 40;
const MOST_STEPS = 200;
const PASS_SHARE = 0.2;
/** Restarts once the step has shrunk to the first share of its length, or to the second and grows again. */
const SUFFICIENT_DECAY = 0.2;
const NECESSARY_DECAY = 0.8;
/** Also restarts once this share of all steps came after the last restart. */
const LONGEST_RUN = 0.15;
const RESTART_PERIOD = 8;
/** A restart changes a scale by no more than this factor. */
const LARGEST_RESCALING = 4.0;

enum Sweep {
  Read,
  Restart,
  Step,
  Repair,
}

export class MinMax extends Solver {
  private readonly polytopes: Polytopes;
  private readonly weights: Floats = new Floats();
  private readonly anchor: Floats = new Floats();
  private readonly stepped: Floats = new Floats();
  /** For each weight, the sum of its row of cost·|F·M|·reach, and its step size. */
  private readonly sizes: Floats = new Floats();
  private readonly rates: Floats = new Floats();
  /** η at the points that this sweep has led to, and their gain. */
  private readonly sum: Floats = new Floats();
  private sumGain: f64 = 0;
  private dualGain: f64 = 0;
  private readonly best: BestWeights;

  private sweep: Sweep = Sweep.Read;
  private wantsRestart: bool = true;
  private steps: f64 = 0;
  private passEnd: f64 = 0;
  /** Since the last restart: the count of steps, and the lengths of the first and of the last one checked. */
  private run: i32 = 0;
  private firstLength: f64 = 0;
  private lastLength: f64 = 0;

  constructor(
    problem: Problem,
    private readonly features: LinearFeatures,
  ) {
    super(problem);
    this.polytopes = new Polytopes(problem);
    const size = features.flatten(9);
    this.best = new BestWeights(features);
    this.sizes.zeros(size);
    this.rates.resize(size);
    this.stepped.copyOf(features.weights.data, size);
    this.anchor.copyOf(features.weights.data, size);
    this.queue.copy(problem.examples);
  }

  beginSweep(index: i32): bool {
    if (index == 0) {
      this.passEnd = this.steps + min<f64>(MOST_STEPS, max<f64>(FEWEST_STEPS, PASS_SHARE * this.steps));
      if (this.sweep == Sweep.Read) return true;
    } else if (this.sweep == Sweep.Restart) this.endRestart();
    else if (this.sweep == Sweep.Step) this.endStep();
    else if (this.sweep == Sweep.Repair) {
      this.raiseDual();
      return false;
    }
    if (this.wantsRestart) {
      this.sweep = Sweep.Restart;
      this.sizes.zeros(this.sizes.length);
      this.polytopes.movedByFeatures = this.polytopes.movedByRows = this.polytopes.multipliersMoved = 0;
      return true;
    }
    this.sweep = this.steps < this.passEnd ? Sweep.Step : Sweep.Repair;
    const origin = this.features.origin;
    if (origin) this.sum.copy(origin);
    else this.sum.zeros(this.sizes.length);
    this.sumGain = this.polytopes.squaredStep = 0;
    this.features.activate(this.weights);
    return true;
  }

  visit(example: i32): void {
    const problem = this.problem;
    const store = problem.store;
    const cost = problem.cost(example);
    if (this.sweep == Sweep.Read) this.polytopes.add(example);
    else if (this.sweep == Sweep.Restart)
      scatter(store, example, this.polytopes.restart(example), <f32>cost, this.sizes.data, true);
    if (this.sweep <= Sweep.Restart) return;
    const isStep = this.sweep == Sweep.Step;
    const scores = isStep ? problem.score(example) : problem.scores.zeros(store.partCount(example));
    problem.structure.addLoss(example, scores, 1);
    const change = isStep ? this.polytopes.step(example, scores, this.pull) : this.polytopes.repair(example);
    problem.target(example).addTo(store, change, -1);
    scatter(store, example, change, <f32>-cost, this.sum.data, false);
    if (!isStep) this.sumGain += cost * Row.dot(scores, change, store.partCount(example));
  }

  beginCertificate(): bool {
    // If the dual cannot leave its start, the optimum may be 0, which only the start's own weights reach exactly.
    const triesStart = this.dualGain == 0 && this.best.primal == Infinity;
    this.features.activate(triesStart ? this.features.weights : this.stepped);
    return true;
  }

  endCertificate(loss: f64): void {
    super.endCertificate(loss);
    this.best.activate(this);
  }

  gain(): f64 {
    return this.dualGain;
  }

  forgetWeights(): void {
    this.best.primal = Infinity;
    this.wantsRestart = true;
  }

  /** The dual point sums all examples, so it starts again. The iterates soon lead it back. */
  retarget(_example: i32, _change: Parts, _keepsLoss: bool): void {
    this.dualGain = NaN;
  }

  shrink(_share: f64): void {
    this.dualGain = NaN;
  }

  beginRebuild(): bool {
    if (!isNaN(this.dualGain)) return false;
    this.dualGain = 0;
    this.features.reset();
    return false;
  }

  private get pull(): f32 {
    return <f32>1 / <f32>(this.run + 2);
  }

  /** Steps w as `Polytopes.step` does ν, through the prior's prox. */
  private endStep(): void {
    const weights = this.weights.data;
    const stepped = this.stepped.data;
    const rates = this.rates.data;
    const anchor = this.anchor.data;
    const end = Row.bytes(this.weights.length);
    for (let at: usize = 0, sum = this.sum.data; at < end; at += 16)
      v128.store(
        stepped + at,
        Quad.addProduct(v128.load(weights + at), v128.load(rates + at), v128.load(sum + at)),
      );
    this.features.prior.prox(this.stepped, this.rates);
    const pull = f32x4.splat(this.pull);
    let squares = f32x4.splat(0);
    for (let at: usize = 0; at < end; at += 16) {
      const change = f32x4.sub(v128.load(stepped + at), v128.load(weights + at));
      const reflected = f32x4.add(v128.load(stepped + at), change);
      squares = Quad.addProduct(squares, change, f32x4.div(change, v128.load(rates + at)));
      v128.store(
        weights + at,
        Quad.addProduct(reflected, pull, f32x4.sub(v128.load(anchor + at), reflected)),
      );
    }
    this.steps++;
    this.considerRestart(Math.sqrt(this.polytopes.squaredStep + Quad.sum(squares)));
  }

  private considerRestart(length: f64): void {
    if (this.run++ == 0) this.firstLength = this.lastLength = length;
    if (this.run % RESTART_PERIOD != 0) return;
    const decay = length > this.lastLength ? NECESSARY_DECAY : SUFFICIENT_DECAY;
    this.lastLength = length;
    this.wantsRestart = length <= decay * this.firstLength || this.run >= LONGEST_RUN * this.steps;
  }

  private endRestart(): void {
    const polytopes = this.polytopes;
    const size = this.stepped.length;
    let moved: f64 = 0;
    for (let slot = 0; slot < size; slot++) {
      const move = <f64>(this.stepped[slot] - this.anchor[slot]);
      moved += this.sizes[slot] * move * move;
    }
    this.weights.copyOf(this.stepped.data, size);
    this.anchor.copyOf(this.stepped.data, size);
    polytopes.weightScale = rescale(polytopes.weightScale, moved, polytopes.movedByFeatures);
    polytopes.multiplierScale = rescale(
      polytopes.multiplierScale,
      polytopes.multipliersMoved,
      polytopes.movedByRows,
    );
    for (let slot = 0; slot < size; slot++)
      this.rates[slot] = polytopes.weightScale / (this.sizes[slot] + TINY);
    this.run = 0;
    this.wantsRestart = false;
  }

  /** Any mixture of the dual point and the repaired one is feasible, and the search keeps η in the prior's domain. */
  private raiseDual(): void {
    const features = this.features;
    Row.addScaled(this.sum.data, features.eta.data, -1, this.sum.length);
    features.direction.copyOf(this.sum);
    const share = features.lineSearch(this.sumGain - this.dualGain, 1);
    features.step(share);
    this.dualGain += share * (this.sumGain - this.dualGain);
  }
}

/** Moves a scale halfway, in the logarithm, to the ratio of two distances that are given as squares. */
function rescale(scale: f32, squared: f64, squaredOfPoints: f64): f32 {
  if (!(squared > 0 && squaredOfPoints > 0)) return scale;
  const factor = Math.sqrt(Math.sqrt(squared / squaredOfPoints) / scale);
  return scale * <f32>min(LARGEST_RESCALING, max(1 / LARGEST_RESCALING, factor));
}
