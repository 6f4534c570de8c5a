import { Ints } from '../numeric/vector';
import { Problem } from './problem';

/** A solver works in passes, each made of sweeps over examples, so that the host can pause between any two. */
export abstract class Solver {
  /** The examples that the current sweep visits, in order. */
  readonly queue: Ints = new Ints();

  constructor(readonly problem: Problem) {}

  /** Fills `queue` for a pass's sweep of this index, or returns false if the pass is over. */
  beginSweep(index: i32): bool {
    if (index == 0) this.queueAll();
    return index == 0;
  }

  abstract visit(example: i32): void;

  /** The example's loss at the weights on show, which stay fixed over all examples. */
  assess(example: i32): f64 {
    return this.problem.violate(example);
  }

  /** Adds the example's share to η, which was reset in order to shed the drift of f32 steps. */
  abstract rebuild(example: i32): void;

  /** The dual objective plus R*(η): Σ cost_i · ℓᵀμ_i for the hinge. */
  abstract gain(): f64;

  protected queueAll(): void {
    const examples = this.problem.examples;
    this.queue.copyOf(examples.data, examples.length);
    this.problem.random.shuffle(this.queue);
  }
}
