// Stochastic subgradient descent on R(w) + Σ_i cost_i · hinge_i(w), for a strongly convex R. Visit t takes
//
//     η ← (1 − 2/t)·η + (2/t)·n·cost_i · F_i(z* − z),     w = ∇R*(η),
//
// which for a Gaussian prior is the subgradient step at rate 2σ²/t, and for an elastic net leaves exact zeros.
// The factors of a block of visits are applied together, as one scale on the vector, so a visit touches only its
// own weights. After a block, η is projected back to R(w) ≤ the best primal so far, where the optimum lies, and
// joins a weighted average, which is the model. There is no dual.

import { Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { LinearFeatures } from '../features/linear';
import { Problem } from './problem';
import { Solver } from './solver';

const BLOCKS_PER_PASS = 8;

export class Subgradient extends Solver {
  private readonly meanEta: Floats;
  private readonly meanWeights: Floats;
  private readonly blockSize: i32;
  /** It starts a pass in, so that the first steps are no longer than an example's cost allows. */
  private visits: f64;
  private blocks: f64 = 0;
  private leftInBlock: i32 = 0;
  private rate: f64 = 0;
  private bestPrimal: f64 = Infinity;

  constructor(
    problem: Problem,
    private readonly features: LinearFeatures,
  ) {
    super(problem);
    features.flatten(2);
    this.meanEta = problem.store.weights.newVector();
    this.meanWeights = problem.store.weights.newVector();
    this.blockSize = max(1, problem.examples.length / BLOCKS_PER_PASS);
    this.visits = problem.examples.length;
  }

  beginSweep(index: i32): bool {
    this.features.activate(this.features.weights);
    return super.beginSweep(index);
  }

  visit(example: i32): void {
    const problem = this.problem;
    if (this.leftInBlock == 0) this.beginBlock();
    if (problem.violate(example) > 0) {
      problem.merge(problem.difference);
      problem.features.aim(problem.difference);
      problem.features.step(this.rate * problem.cost(example));
    }
    if (--this.leftInBlock == 0) this.endBlock();
  }

  beginCertificate(): bool {
    this.features.prior.weightsOf(this.meanEta, this.meanWeights);
    this.features.activate(this.meanWeights);
    return true;
  }

  endCertificate(loss: f64): void {
    super.endCertificate(loss);
    this.bestPrimal = min(this.bestPrimal, this.primal);
  }

  private beginBlock(): void {
    const ratio = this.visits / (this.visits + this.blockSize);
    this.visits += this.blockSize;
    this.leftInBlock = this.blockSize;
    this.rate = ((1 - ratio * ratio) * this.problem.examples.length) / this.blockSize;
    this.scale(<f32>(ratio * ratio));
  }

  private endBlock(): void {
    const eta = this.features.eta;
    const penalty = this.features.penalty();
    if (penalty > this.bestPrimal) this.scale(<f32>Math.sqrt(this.bestPrimal / penalty));
    const share = <f32>(3 / (++this.blocks + 2));
    Row.scale(this.meanEta.data, this.meanEta.data, 1 - share, eta.length);
    Row.addScaled(this.meanEta.data, eta.data, share, eta.length);
  }

  /** Scales η towards where it started. */
  private scale(factor: f32): void {
    const eta = this.features.eta;
    const origin = this.features.origin;
    Row.scale(eta.data, eta.data, factor, eta.length);
    if (origin) Row.addScaled(eta.data, origin.data, 1 - factor, eta.length);
    this.features.refresh();
  }
}
