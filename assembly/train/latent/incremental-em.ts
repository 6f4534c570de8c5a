// Minimises the marginal likelihood's loss by incremental EM (Neal and Hinton, 1998), with a dual step as the M step.
// For any distribution q_i on the outputs that agree with what is known,
//
//     log Z − log Z(Z_i)  ≤  log Z − score·q_i − H(q_i),
//
// which is an ordinary log loss whose z* is q_i. A visit moves q_i toward the posterior and μ_i toward the model's
// marginals by the same share γ. Where nothing is known the two moves cancel in η, so guesses change at no cost in
// weights. The certificate is that of the convex problem in which every q_i stands still.

import { Row } from '../../numeric/simd';
import { Doubles, Vector } from '../../numeric/vector';
import { FrankWolfe } from '../solvers/frank-wolfe';
import { newPartVectors } from '../solvers/marginal-solver';
import { Preconditioner } from '../solvers/preconditioner';
import { MarginalLikelihood } from './marginal-likelihood';

/** While the problem `isConvex`, q_i moves toward the guess that z* holds. */
export class IncrementalEm extends FrankWolfe {
  /** The part of q_i that is fixed: its marginals, and its entropy or less, both times its share. */
  private readonly means: Vector<usize>;
  private readonly entropies: Doubles = new Doubles();
  /** The rest of q_i is the same in μ_i, so it may be anything. It is taken to be the present posterior. */
  private readonly freeShares: Doubles = new Doubles();

  constructor(
    private readonly likelihood: MarginalLikelihood,
    preconditioner: Preconditioner | null,
  ) {
    super(likelihood, null, preconditioner);
    this.means = newPartVectors(likelihood.store);
    this.entropies.zeros(likelihood.store.exampleCount);
    for (let example = 0; example < likelihood.store.exampleCount; example++) this.freeShares.push(1);
  }

  visit(example: i32): void {
    const problem = this.likelihood;
    if (!problem.isPartial(example)) {
      super.visit(example);
      return;
    }
    const count = problem.store.partCount(example);
    const scores = problem.score(example);
    const loss = problem.expect(example, scores);
    const gamma = this.stepToMarginals(example);
    const mean = this.means[example];
    Row.scale(mean, mean, <f32>(1 - gamma), count);
    this.entropies[example] *= 1 - gamma;
    this.freeShares[example] *= 1 - gamma;
    if (problem.isConvex) {
      problem.target(example).addTo(problem.store, mean, <f32>gamma);
      return;
    }
    // Within Z_i, which has the probability exp(−loss), the model is the posterior.
    const free = gamma * Math.exp(-max(0, loss));
    const posterior = problem.posterior.data;
    Row.addScaled(mean, posterior, <f32>(gamma - free), count);
    this.entropies[example] += (gamma - free) * (problem.knownLogZ - Row.dot(scores, posterior, count));
    this.freeShares[example] += free;
  }

  /** The slope is KL(μ_i ‖ model) − KL(q_i ‖ posterior). Both must fall, whichever is the larger. */
  protected ascentOf(slope: f64): f64 {
    return abs(slope);
  }

  protected lossOf(example: i32): f64 {
    const problem = this.likelihood;
    if (!problem.sumsOverGuesses(example)) return super.lossOf(example);
    const loss = problem.loss(example);
    const score = Row.dot(problem.scores.data, this.means[example], problem.store.partCount(example));
    return loss + (1 - this.freeShares[example]) * problem.knownLogZ - score - this.entropies[example];
  }
}
