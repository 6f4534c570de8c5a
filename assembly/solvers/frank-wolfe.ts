// Block-coordinate Frank-Wolfe on the dual
//
//     D = Σ_i cost_i · gain_i − R*(η),     η = Σ_i cost_i · F_i(z*_i − μ_i),
//
// by μ_i ← μ_i + γ(z − μ_i) with exact γ. For the hinge, z is the loss-augmented best output, the gain is the
// expected loss, and the model is the weighted average of the iterates. For the log loss this is stochastic dual
// coordinate ascent: z is the model's marginals, and the gain mixes entropies, which by concavity stays below
// the entropy of the mixture, so D remains a lower bound.

import { Row } from '../numeric/simd';
import { Doubles } from '../numeric/vector';
import { Average } from './average';
import { MarginalSolver } from './marginal-solver';
import { Problem } from './problem';

/** A certificate costs about half a sweep, so it is not worked out after each. */
const SWEEPS_PER_PASS = 2;
/** This share of the visits is spread evenly, and the rest by urgency. */
const EVEN_SHARE = 0.1;

export class FrankWolfe extends MarginalSolver {
  /** Each example's share of the gap at the last certificate, per unit of work. */
  private readonly urgencies: Doubles = new Doubles();

  constructor(
    problem: Problem,
    private readonly average: Average | null,
  ) {
    super(problem);
    this.urgencies.zeros(problem.store.exampleCount);
  }

  beginSweep(index: i32): bool {
    const average = this.average;
    if (average) average.hide();
    if (index >= SWEEPS_PER_PASS) return false;
    this.queueByGap();
    return true;
  }

  visit(example: i32): void {
    const problem = this.problem;
    const cost = problem.cost(example);
    const gain = this.findCorner(example);
    problem.features.aimDense(example, this.changeOf(example));
    const step = problem.features.lineSearch(gain - this.gains[example], cost);
    if (step > 0) this.move(example, step / cost, gain);
    const average = this.average;
    if (average) average.visited(step);
  }

  beginCertificate(): bool {
    const average = this.average;
    if (average) average.show();
    return true;
  }

  assess(example: i32): f64 {
    const problem = this.problem;
    const loss = problem.loss(example);
    const count = problem.store.partCount(example);
    const gap = loss - this.gains[example] + Row.dot(problem.scores.data, this.residuals[example], count);
    this.urgencies[example] = (problem.cost(example) * max(0, gap)) / count;
    return loss;
  }

  /** An average's gaps say little about the iterate, so with one every example is visited alike. */
  private queueByGap(): void {
    const problem = this.problem;
    const examples = problem.examples;
    let total: f64 = 0;
    for (let i = 0; i < examples.length; i++) total += this.urgencies[examples[i]];
    if (this.average || !(total > 0)) {
      this.queueAll();
      return;
    }
    this.queue.length = 0;
    for (let i = 0; i < examples.length; i++) {
      const share = EVEN_SHARE + ((1 - EVEN_SHARE) * examples.length * this.urgencies[examples[i]]) / total;
      const visits = <i32>(share + <f64>problem.random.below(1024) / 1024);
      for (let k = 0; k < visits; k++) this.queue.push(examples[i]);
    }
    problem.random.shuffle(this.queue);
  }

  forgetWeights(): void {
    const average = this.average;
    if (average) average.clear();
  }

  /** Leaves z* − z in `problem.residual`, and returns the gain of z. */
  private findCorner(example: i32): f64 {
    const problem = this.problem;
    if (problem.isLog) {
      problem.expect(example, problem.score(example));
      return problem.entropy;
    }
    problem.violate(example);
    Row.fill(problem.residual.data, 0, problem.store.partCount(example));
    problem.difference.addTo(problem.store, problem.residual.data, 1);
    return problem.difference.loss;
  }
}
