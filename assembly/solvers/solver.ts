import { Ints } from '../numeric/vector';
import { Problem } from './problem';

/**
 * A solver works in passes, each made of sweeps over examples, so that the host can pause between any two.
 * After a pass it is certified, and before the last certificate its η is rebuilt.
 */
export abstract class Solver {
  /** The examples that the current sweep visits, in order. */
  readonly queue: Ints = new Ints();
  /** The last certificate, NaN where the solver has none, and the primal's term Σ cost_i · L_i. */
  primal: f64 = NaN;
  dual: f64 = NaN;
  loss: f64 = NaN;
  /** Set by a solver without a dual once its own test is met. */
  hasConverged: bool = false;

  constructor(readonly problem: Problem) {}

  /** Fills `queue` for a pass's sweep of this index, or returns false if the pass is over. */
  beginSweep(index: i32): bool {
    if (index == 0) this.queueAll();
    return index == 0;
  }

  abstract visit(example: i32): void;

  /** Starts summing η afresh, to shed the drift of f32 steps. True if each example is to add its share. */
  beginRebuild(): bool {
    return false;
  }

  rebuild(_example: i32): void {}

  /** Puts the model's weights on show. True if each example is to be assessed at them. */
  beginCertificate(): bool {
    return true;
  }

  assess(example: i32): f64 {
    return this.problem.loss(example);
  }

  endCertificate(loss: f64): void {
    const features = this.problem.features;
    this.loss = loss;
    this.primal = features.penalty() + loss;
    this.dual = this.gain() - features.conjugate();
  }

  /** The dual plus R*(η): Σ cost_i · ℓᵀμ_i for the hinge, Σ cost_i · entropy_i for the log loss. */
  gain(): f64 {
    return NaN;
  }

  /** The prior has changed, so earlier weights say nothing of the new problem. */
  forgetWeights(): void {}

  protected queueAll(): void {
    const examples = this.problem.examples;
    this.queue.copyOf(examples.data, examples.length);
    this.problem.random.shuffle(this.queue);
  }
}
