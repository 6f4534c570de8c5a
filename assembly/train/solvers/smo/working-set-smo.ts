// `Smo` where w = η, so that a step is a plain sum. The kept pieces are a working set. Cheap sweeps improve the dual
// over it, with preconditioned steps on the pieces' terms. A few sweeps with inference, and that of each certificate,
// find the pieces that it lacks.

import { Archive } from '../../../numeric/archive';
import { Preconditioner } from '../preconditioner';
import { Problem } from '../problem';
import { PIECE_GROWTH, Smo } from './smo';
import { Terms } from './terms';
import { WorkingExchange } from './working-exchange';

/** In the first pass, every other sweep has inference. In each later pass, the second has. */
const FIRST_SWEEPS = 6;
const SWEEPS = 4;
/** A cheap sweep that does not end its pass lengthens its steps by this factor. */
const OVER_RELAXATION = 1.2;
/** A step is skipped if its slope is less than this share of the sweep's mean. */
const SKIPPED_SHARE = 0.3;
/** A piece without mass is kept until it clears its margin by this share, for finding it again would take a pass. */
const NEAR = 0.1;
/** The pieces of so many examples are fetched together. */
const AHEAD = 16;

export class WorkingSetSmo extends Smo {
  private terms!: Terms;
  private steps!: WorkingExchange;
  private visitCount: i32 = 0;
  /** Over the pieces with mass, in a certificate. */
  private massSquares: f64 = 0;
  private massCount: f64 = 0;
  private isFinished: bool = false;

  constructor(
    problem: Problem,
    private readonly preconditioner: Preconditioner,
  ) {
    super(problem, 1, null);
    this.terms = new Terms(problem.store, this.pieces, preconditioner);
    this.steps = new WorkingExchange(problem, this.pieces, this.terms);
  }

  beginSweep(index: i32): bool {
    if (index == 0) {
      this.beginPass();
      if (this.preconditioner.beginSteps()) this.terms.forgetAll();
    }
    const isFirst = this.longestPiece == PIECE_GROWTH;
    const left = (isFirst ? FIRST_SWEEPS : SWEEPS) - index;
    if (left == 0) return false;
    this.stepsByInference = isFirst ? index % 2 == 0 : index == 1;
    this.queueByGap();
    this.visitCount = 0;
    this.steps.beginSweep(SKIPPED_SHARE);
    this.steps.relaxation = this.stepsByInference || left == 1 ? 1 : OVER_RELAXATION;
    return true;
  }

  visit(example: i32): void {
    const problem = this.problem;
    const pieces = this.pieces;
    const placeCount = problem.structure.placeCount(example);
    if (this.visitCount % AHEAD == 0) {
      pieces.prefetch(this.queue, this.visitCount, this.visitCount + AHEAD);
      this.terms.prefetch(this.queue, this.visitCount, this.visitCount + AHEAD);
    }
    pieces.open(example);
    if (this.stepsByInference) {
      problem.violateSparsely(example, this.longestPiece);
      pieces.index(placeCount, problem.difference, this.longestPiece);
    }
    if (!pieces.isEmpty(example)) this.improveKept(example, placeCount);
    this.preconditioner.visited(this.queue.length - ++this.visitCount, this.queue.length);
  }

  private improveKept(example: i32, placeCount: i32): void {
    const steps = this.steps;
    this.terms.open(example);
    const longest = steps.open(example, placeCount);
    if (steps.ascend(placeCount)) {
      this.pieces.index(placeCount, null, 0);
      this.improveWindows(steps, placeCount, longest, true);
    }
    this.dropIdle();
  }

  assess(example: i32): f64 {
    if (this.isFinished) return this.problem.violateSparsely(example);
    if (this.visitCount++ % AHEAD == 0)
      this.pieces.prefetch(this.problem.examples, this.visitCount - 1, this.visitCount + AHEAD - 1);
    const hinge = super.assess(example);
    const pieces = this.pieces;
    for (let kept = pieces.start; pieces.holds(kept); kept = kept.next) {
      const mass = kept.mass / this.problem.store.exampleWeights[example];
      this.massSquares += mass * mass;
      this.massCount += f64(mass > 0);
    }
    return hinge;
  }

  protected dropIdle(): void {
    this.pieces.dropEmpty(NEAR);
  }

  beginCertificate(): bool {
    this.visitCount = 0;
    this.massSquares = this.massCount = 0;
    this.preconditioner.showModel();
    return true;
  }

  endCertificate(loss: f64): void {
    super.endCertificate(loss);
    this.dual -= this.preconditioner.excess;
    this.preconditioner.balance(this.primal, this.dual, Math.sqrt(this.massSquares / this.massCount));
  }

  finish(): void {
    this.isFinished = true;
    this.terms.forgetAll();
  }

  beginRebuild(): bool {
    this.preconditioner.reset(true);
    return true;
  }

  rebuild(example: i32): void {
    const pieces = this.pieces;
    pieces.open(example);
    this.terms.open(example);
    for (let kept = pieces.start; pieces.holds(kept); kept = kept.next)
      if (kept.mass > 0) this.terms.step(kept, <f32>kept.mass);
  }

  shrink(share: f64): void {
    super.shrink(share);
    if (share == 0) this.preconditioner.reset(false);
  }

  transfer(archive: Archive): void {
    super.transfer(archive);
    this.preconditioner.transfer(archive);
  }
}
