// Minimises l1·‖w‖₁ + l2·‖w‖²/2 + Σ_i cost_i · logloss_i(w) by L-BFGS, orthant-wise (OWL-QN) when l1 > 0. A pass is
// one evaluation of the objective and its gradient, at a point of a backtracking line search. The gradient's sum
// is the η of the dual point α_i = p_w, so each evaluation gives a lower bound at no cost.

import { WRITING_COPIES } from '../../features/weights/pack';
import { Archive } from '../../numeric/archive';
import { Quad, Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { LinearFeatures } from '../features/linear';
import { RowAdder } from '../features/row-adder';
import { l1Dual } from './outer-loop/proximal-l1';
import { Problem } from './problem';
import { Solver } from './solver';

const HISTORY = 6;
const SUFFICIENT_DECREASE = 1e-4;
const MAX_BACKTRACKS = 20;

/** A step, and the change of the gradient over it. */
class Pair {
  readonly step: Floats = new Floats();
  readonly change: Floats = new Floats();
  product: f64 = 0;
  coefficient: f64 = 0;
}

export class Lbfgs extends Solver {
  private readonly size: i32;
  /** The last accepted point, the gradient of the smooth terms there, and the objective's steepest slope. */
  private readonly point: Floats = new Floats();
  private readonly gradient: Floats = new Floats();
  private readonly slope: Floats = new Floats();
  private readonly direction: Floats = new Floats();
  /** Newest first; `pairCount` of them hold something. */
  private readonly pairs: Pair[] = [];
  private pairCount: i32 = 0;
  private stepLength: f64 = 0;
  private backtracks: i32 = 0;
  private firstSlopeNorm: f64 = NaN;
  /** Rounding hides any further descent. */
  private isStalled: bool = false;
  private trialLoss: f64 = 0;
  private trialEntropy: f64 = 0;

  /** `features` has the elastic net (l1, l2). Without either, training ends when the gradient has shrunk by `shrinkage`. */
  constructor(
    problem: Problem,
    private readonly features: LinearFeatures,
    private readonly l1: f64,
    private readonly l2: f64,
    private readonly shrinkage: f64,
  ) {
    super(problem);
    const size = features.flatten(4 + 2 * HISTORY + WRITING_COPIES);
    this.size = size;
    this.point.copyOf(features.weights.data, size);
    this.gradient.resize(size);
    this.slope.resize(size);
    this.direction.zeros(size);
    for (let i = 0; i < HISTORY; i++) {
      this.pairs.push(new Pair());
      this.pairs[i].step.resize(size);
      this.pairs[i].change.resize(size);
    }
  }

  beginSweep(index: i32): bool {
    if (this.isStalled) return false;
    const features = this.features;
    if (index > 0) {
      this.judgeTrial();
      features.activate(this.point);
      return false;
    }
    this.placeTrial();
    features.activate(features.weights);
    features.resetEta();
    this.trialLoss = this.trialEntropy = 0;
    this.queue.copy(this.problem.examples);
    return true;
  }

  visit(example: i32): void {
    const problem = this.problem;
    const cost = problem.cost(example);
    this.trialLoss += cost * problem.expect(example, problem.score(example));
    this.trialEntropy += cost * problem.entropy;
    RowAdder.add(
      problem.store,
      this.features.rates,
      example,
      problem.residual.data,
      <f32>cost,
      this.features.eta.data,
    );
  }

  beginCertificate(): bool {
    return false;
  }

  endCertificate(_loss: f64): void {}

  forgetWeights(): void {
    this.primal = this.dual = this.firstSlopeNorm = NaN;
    this.stepLength = this.pairCount = 0;
    this.isStalled = this.hasConverged = false;
  }

  transfer(archive: Archive): void {
    super.transfer(archive);
    this.primal = archive.double(this.primal);
    this.dual = archive.double(this.dual);
    this.pairCount = archive.int(this.pairCount);
    this.stepLength = archive.double(this.stepLength);
    this.backtracks = archive.int(this.backtracks);
    this.firstSlopeNorm = archive.double(this.firstSlopeNorm);
    this.isStalled = archive.flag(this.isStalled);
    this.hasConverged = archive.flag(this.hasConverged);
    this.features.activate(this.point);
  }

  itemCount(): i32 {
    return 2 + this.pairCount;
  }

  transferItem(item: i32, archive: Archive): void {
    if (item < 2) {
      archive.vector<f32>(item == 0 ? this.point : this.slope);
      archive.vector<f32>(item == 0 ? this.gradient : this.direction);
      return;
    }
    const pair = this.pairs[item - 2];
    archive.vector<f32>(pair.step);
    archive.vector<f32>(pair.change);
    pair.product = archive.double(pair.product);
  }

  /** weights = point + stepLength·direction; under L1, a weight that would cross zero stops there. */
  private placeTrial(): void {
    const length = f32x4.splat(<f32>this.stepLength);
    const mayStop = i32x4.splat(this.l1 > 0 ? -1 : 0);
    for (let at: usize = 0; at < Row.bytes(this.size); at += 16) {
      const start = v128.load(this.point.data + at);
      const end = Quad.addProduct(start, length, v128.load(this.direction.data + at));
      const stops = v128.and(mayStop, f32x4.lt(f32x4.mul(start, end), f32x4.splat(0)));
      v128.store(this.features.weights.data + at, v128.andnot(end, stops));
    }
  }

  private judgeTrial(): void {
    const features = this.features;
    const value = features.penalty() + this.trialLoss;
    if (this.problem.isConvex) this.raiseDual();
    if (isNaN(this.primal)) {
      this.accept(value);
      return;
    }
    const slope = this.slope.data;
    const promised =
      Row.dot(slope, features.weights.data, this.size) - Row.dot(slope, this.point.data, this.size);
    if (value < this.primal + SUFFICIENT_DECREASE * min(0, promised)) this.accept(value);
    else if (++this.backtracks < MAX_BACKTRACKS) {
      // The minimum of the parabola through what is known, within safe bounds.
      const share = promised / (2 * (promised - (value - this.primal)));
      this.stepLength *= share > 0.1 ? min(0.5, share) : 0.1;
    } else if (this.pairCount > 0) {
      this.pairCount = 0;
      this.chooseDirection();
    } else {
      this.isStalled = true;
      this.hasConverged = true;
    }
  }

  private raiseDual(): void {
    if (this.l1 == 0 && this.l2 == 0) return;
    const features = this.features;
    const entropy = this.trialEntropy;
    const dual = this.l2 > 0 ? entropy - features.conjugate() : l1Dual(this.l1, entropy, features.eta);
    if (isNaN(this.dual)) this.dual = 0;
    if (dual > this.dual) this.dual = dual;
  }

  private accept(value: f64): void {
    if (!this.problem.isConvex) {
      this.dual = NaN;
      this.raiseDual();
    }
    const size = this.size;
    const weights = this.features.weights.data;
    const gradient = this.gradient.data;
    const pair = this.pairs[HISTORY - 1];
    Row.scale(pair.step.data, this.point.data, -1, size);
    Row.addScaled(pair.step.data, weights, 1, size);
    Row.scale(pair.change.data, gradient, -1, size);
    Row.scale(gradient, weights, <f32>this.l2, size);
    Row.addScaled(gradient, this.features.eta.data, -1, size);
    Row.addScaled(pair.change.data, gradient, 1, size);
    pair.product = isNaN(this.primal) ? 0 : Row.dot(pair.step.data, pair.change.data, size);
    if (pair.product > 0) this.pairs.unshift(this.pairs.pop());
    this.pairCount = pair.product > 0 ? min(HISTORY, this.pairCount + 1) : min(HISTORY - 1, this.pairCount);
    this.point.copyOf(weights, size);
    this.primal = value;
    this.findSlope();
    this.chooseDirection();
  }

  /** The gradient plus the subgradient of the L1 term that makes the sum smallest. */
  private findSlope(): void {
    const l1 = <f32>this.l1;
    for (let at: usize = 0; at < Row.bytes(this.size); at += 16) {
      const weight = v128.load(this.point.data + at);
      const gradient = v128.load(this.gradient.data + at);
      const offZero = f32x4.add(gradient, v128.or(Quad.sign(weight), f32x4.splat(l1)));
      v128.store(
        this.slope.data + at,
        v128.bitselect(Quad.shrink(gradient, l1), offZero, f32x4.eq(weight, f32x4.splat(0))),
      );
    }
  }

  private chooseDirection(): void {
    const size = this.size;
    const slope = this.slope.data;
    const direction = this.direction.data;
    const norm = Math.sqrt(Row.dot(slope, slope, size));
    if (isNaN(this.firstSlopeNorm)) this.firstSlopeNorm = norm;
    this.hasConverged = isNaN(this.dual) && norm <= this.shrinkage * this.firstSlopeNorm;
    this.isStalled = norm == 0;
    this.backtracks = 0;
    this.stepLength = this.pairCount > 0 ? 1 : 1 / norm;
    Row.scale(direction, slope, -1, size);
    for (let i = 0; i < this.pairCount; i++) {
      const pair = this.pairs[i];
      pair.coefficient = Row.dot(pair.step.data, direction, size) / pair.product;
      Row.addScaled(direction, pair.change.data, <f32>-pair.coefficient, size);
    }
    if (this.pairCount > 0) {
      const change = this.pairs[0].change.data;
      Row.scale(direction, direction, <f32>(this.pairs[0].product / Row.dot(change, change, size)), size);
    }
    for (let i = this.pairCount - 1; i >= 0; i--) {
      const pair = this.pairs[i];
      const correction = pair.coefficient - Row.dot(pair.change.data, direction, size) / pair.product;
      Row.addScaled(direction, pair.step.data, <f32>correction, size);
    }
    if (this.l1 > 0) this.keepToOrthant();
  }

  /** A weight at zero may leave it only downhill. */
  private keepToOrthant(): void {
    const zero = f32x4.splat(0);
    for (let at: usize = 0; at < Row.bytes(this.size); at += 16) {
      const step = v128.load(this.direction.data + at);
      const isDownhill = f32x4.lt(f32x4.mul(step, v128.load(this.slope.data + at)), zero);
      v128.store(
        this.direction.data + at,
        v128.and(step, v128.or(isDownhill, f32x4.ne(v128.load(this.point.data + at), zero))),
      );
    }
  }
}
