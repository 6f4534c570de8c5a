import { now } from '../host';
import { Solver } from './solver';

export enum Stage {
  /** One pass of the solver. */
  Pass,
  /** Sums η afresh from the dual variables. */
  Rebuild,
  /** Works out the primal at one fixed w, and the dual. */
  Certify,
}

/** Runs one stage at a time over the examples, pausing when the host's time is up. */
export class Training {
  primal: f64 = NaN;
  dual: f64 = NaN;
  private stage: Stage = Stage.Pass;
  private sweep: i32 = 0;
  private position: i32 = 0;
  private loss: f64 = 0;

  constructor(readonly solver: Solver) {}

  begin(stage: Stage): void {
    this.stage = stage;
    this.position = this.sweep = 0;
    this.loss = 0;
    if (stage == Stage.Pass) this.solver.beginSweep(0);
    if (stage == Stage.Rebuild) this.solver.problem.features.reset();
  }

  /** Works until the stage is done, which gives true, or until the clock passes `deadline`. */
  resume(deadline: f64): bool {
    while (this.advance()) if ((this.position & 7) == 0 && now() > deadline) return false;
    return true;
  }

  private advance(): bool {
    const solver = this.solver;
    const problem = solver.problem;
    const queue = this.stage == Stage.Pass ? solver.queue : problem.examples;
    if (this.position < queue.length) {
      const example = queue[this.position++];
      if (this.stage == Stage.Pass) solver.visit(example);
      else if (this.stage == Stage.Rebuild) solver.rebuild(example);
      else this.loss += problem.cost(example) * solver.assess(example);
      return true;
    }
    this.position = 0;
    if (this.stage == Stage.Certify) {
      this.primal = problem.features.penalty() + this.loss;
      this.dual = solver.gain() - problem.features.conjugate();
    }
    return this.stage == Stage.Pass && solver.beginSweep(++this.sweep);
  }
}
