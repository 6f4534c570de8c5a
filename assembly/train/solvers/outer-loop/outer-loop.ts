import { Archive } from '../../../numeric/archive';
import { Solver } from '../solver';

/** The inner problem is solved well enough to move on once its gap is this share of the outer gap. */
const INNER_SHARE = 0.5;

/** Solves a problem as a sequence of others that differ in their prior, by any dual solver, warm-started. */
export abstract class OuterLoop {
  private isDue: bool = false;
  private bestDual: f64 = 0;

  /** Called once the features are set up. */
  start(): void {}

  /** The outer problem's objective at the active weights. */
  abstract primal(solver: Solver): f64;
  /** A lower bound on its optimum, from the solver's dual variables. */
  protected abstract dual(solver: Solver): f64;
  /** Changes the prior to that of the next inner problem. */
  protected abstract advance(): void;

  /** Replaces the solver's certificate with that of the outer problem. */
  certify(solver: Solver): void {
    const innerGap = solver.primal - solver.dual;
    const dual = this.dual(solver);
    solver.primal = this.primal(solver);
    solver.dual = this.bestDual = max(this.bestDual, dual);
    this.isDue = innerGap <= INNER_SHARE * (solver.primal - dual);
  }

  /** The examples' true outputs have changed. */
  forgetBound(): void {
    this.bestDual = 0;
    this.isDue = false;
  }

  transfer(archive: Archive): void {
    this.isDue = archive.flag(this.isDue);
    this.bestDual = archive.double(this.bestDual);
  }

  beforePass(solver: Solver): void {
    if (!this.isDue) return;
    this.advance();
    solver.forgetWeights();
  }
}
