// Block-coordinate Frank-Wolfe on the dual
//
//     D = Σ_i cost_i · gain_i − R*(η),     η = Σ_i cost_i · F_i(z*_i − μ_i),
//
// by μ_i ← μ_i + γ(z − μ_i) with exact γ. For the hinge, z is the loss-augmented best output, the gain is the
// expected loss, and the model is the weighted average of the iterates. For the log loss this is stochastic dual
// coordinate ascent: z is the model's marginals, and the gain mixes entropies, which by concavity stays below
// the entropy of the mixture, so D remains a lower bound. Its steps may be preconditioned.

import { Archive } from '../../numeric/archive';
import { Row } from '../../numeric/simd';
import { Average } from './average';
import { MarginalSolver } from './marginal-solver';
import { Preconditioner } from './preconditioner';
import { Problem } from './problem';

/** A certificate costs about half a sweep, so it is not worked out after each. */
const SWEEPS_PER_PASS = 2;

export class FrankWolfe extends MarginalSolver {
  private visitCount: i32 = 0;
  constructor(
    problem: Problem,
    private readonly average: Average | null,
    private readonly preconditioner: Preconditioner | null,
  ) {
    super(problem);
    this.stepsByInference = true;
  }

  beginSweep(index: i32): bool {
    const average = this.average;
    if (average) average.deactivate();
    if (index >= SWEEPS_PER_PASS) return false;
    const preconditioner = this.preconditioner;
    if (preconditioner) preconditioner.beginSteps();
    this.visitCount = 0;
    this.queueByGap();
    return true;
  }

  visit(example: i32): void {
    const problem = this.problem;
    if (problem.isLog) {
      problem.expect(example, problem.score(example));
      this.stepToMarginals(example);
      return;
    }
    const cost = problem.cost(example);
    problem.violate(example);
    Row.fill(problem.residual.data, 0, problem.store.partCount(example));
    problem.difference.addTo(problem.store, problem.residual.data, 1);
    problem.features.aimDense(example, this.changeOf(example));
    const step = problem.features.lineSearch(problem.difference.loss - this.gains[example], cost);
    if (step > 0) {
      problem.features.step(step);
      this.move(example, step / cost, problem.difference.loss);
    }
    const average = this.average;
    if (average) average.visited(step);
  }

  /** Steps toward the results of `problem.expect`, and returns γ. */
  protected stepToMarginals(example: i32): f64 {
    const problem = this.problem;
    const cost = problem.cost(example);
    const change = this.changeOf(example);
    const slope = Row.dot(problem.scores.data, change, problem.store.partCount(example));
    const ascent = this.ascentOf(problem.entropy - this.gains[example] - slope);
    const gamma = problem.features.ascendDense(example, change, slope, slope + ascent, cost) / cost;
    if (gamma > 0) this.move(example, gamma, problem.entropy);
    const preconditioner = this.preconditioner;
    if (preconditioner) preconditioner.visited(this.queue.length - ++this.visitCount, this.queue.length);
    return gamma;
  }

  /** The ascent that a step is sized by, given the slope of D for each unit of cost. */
  protected ascentOf(slope: f64): f64 {
    return slope;
  }

  beginCertificate(): bool {
    const average = this.average;
    if (average) average.activate();
    const preconditioner = this.preconditioner;
    if (preconditioner) preconditioner.showModel();
    return true;
  }

  endCertificate(loss: f64): void {
    super.endCertificate(loss);
    const preconditioner = this.preconditioner;
    if (!preconditioner) return;
    this.dual -= preconditioner.excess;
    preconditioner.balance(this.primal, this.dual);
  }

  beginRebuild(): bool {
    const preconditioner = this.preconditioner;
    if (!preconditioner) return super.beginRebuild();
    preconditioner.reset(true);
    return true;
  }

  shrink(share: f64): void {
    super.shrink(share);
    const preconditioner = this.preconditioner;
    if (preconditioner && share == 0) preconditioner.reset(false);
  }

  assess(example: i32): f64 {
    const problem = this.problem;
    const loss = this.lossOf(example);
    // The gaps of an average say little about the iterate.
    if (this.average || this.isFinished) return loss;
    const count = problem.store.partCount(example);
    const gap = loss - this.gains[example] + Row.dot(problem.scores.data, this.residualOf(example), count);
    this.noteGap(example, problem.cost(example) * gap);
    return loss;
  }

  /** The example's term of the primal. It leaves the scores in `problem.scores`. */
  protected lossOf(example: i32): f64 {
    return this.problem.loss(example);
  }

  forgetWeights(): void {
    const average = this.average;
    if (average) average.clear();
  }

  transfer(archive: Archive): void {
    super.transfer(archive);
    const average = this.average;
    if (average) average.transfer(archive);
    const preconditioner = this.preconditioner;
    if (preconditioner) preconditioner.transfer(archive);
  }
}
