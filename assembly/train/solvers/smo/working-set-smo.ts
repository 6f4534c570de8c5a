// `Smo` where w = η, so that a step is a plain sum. The kept pieces are a working set. Cheap sweeps improve the dual
// over it, with preconditioned steps on the pieces' terms. A few sweeps with inference, and that of each certificate,
// find the pieces that it lacks. Most of those lie on nodes that have pieces already, so where a structure can keep
// inference to such nodes, it does so between the certificates.

import { Parts } from '../../../features/store/parts';
import { Archive } from '../../../numeric/archive';
import { Ints } from '../../../numeric/vector';
import { Preconditioner } from '../preconditioner';
import { Problem } from '../problem';
import { PIECE_GROWTH, Smo } from './smo';
import { Terms } from './terms';
import { WorkingExchange } from './working-exchange';

enum Sweep {
  Cheap,
  /** With inference on the nodes that have pieces. */
  Focused,
  Full,
}

const FIRST_PASS: Sweep[] = [Sweep.Full, Sweep.Cheap, Sweep.Full, Sweep.Cheap, Sweep.Full, Sweep.Cheap];
const LATER_PASS: Sweep[] = [Sweep.Cheap, Sweep.Full, Sweep.Cheap, Sweep.Cheap];
const FOCUSED_PASS: Sweep[] = [
  Sweep.Cheap,
  Sweep.Focused,
  Sweep.Cheap,
  Sweep.Focused,
  Sweep.Cheap,
  Sweep.Cheap,
];
/** A cheap sweep that does not end its pass lengthens its steps by this factor. */
const OVER_RELAXATION = 1.2;
/** A step is skipped if its slope is less than this share of the sweep's mean. */
const SKIPPED_SHARE = 0.3;
/** A piece without mass is kept until it clears its margin by this share, for finding it again would take a pass. */
const NEAR = 0.3;
/**
 * Between these lengths, a chain's pieces may double each pass. Where labels go round a cycle, the worst output is the
 * true one shifted, which is one piece. Longer ones would take too much memory.
 */
const DOUBLING_FROM = 32;
const DOUBLING_TO = 4096;
/** The pieces of so many examples are fetched together. */
const AHEAD = 16;

export class WorkingSetSmo extends Smo {
  private terms!: Terms;
  private steps!: WorkingExchange;
  private laterPass: Sweep[] = LATER_PASS;
  private sweep: Sweep = Sweep.Full;
  private readonly focus: Ints = new Ints();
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
    for (let i = 0; i < problem.examples.length; i++)
      if (problem.structure.sharedSite(problem.examples[i]) >= 0) this.laterPass = FOCUSED_PASS;
  }

  beginSweep(index: i32): bool {
    if (index == 0) {
      const longest = this.longestPiece;
      if (this.laterPass == FOCUSED_PASS && longest >= DOUBLING_FROM && longest < DOUBLING_TO)
        this.longestPiece = 2 * longest;
      this.beginPass();
      if (this.preconditioner.beginSteps()) this.terms.forgetAll();
    }
    const sweeps = this.longestPiece == PIECE_GROWTH ? FIRST_PASS : this.laterPass;
    if (index == sweeps.length) return false;
    this.sweep = sweeps[index];
    this.stepsByInference = this.sweep == Sweep.Full;
    this.queueByGap();
    this.visitCount = 0;
    this.steps.beginSweep(SKIPPED_SHARE);
    this.steps.relaxation = this.sweep == Sweep.Cheap && index + 1 < sweeps.length ? OVER_RELAXATION : 1;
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
    const isFocused = this.sweep == Sweep.Focused && !pieces.isEmpty(example);
    if (isFocused) problem.violateInFocus(example, this.focusOf(example), this.longestPiece);
    else if (this.stepsByInference) problem.violateSparsely(example, this.longestPiece);
    if (isFocused || this.stepsByInference) pieces.index(placeCount, problem.difference, this.longestPiece);
    if (!pieces.isEmpty(example)) this.improveKept(example, placeCount);
    this.preconditioner.visited(this.queue.length - ++this.visitCount, this.queue.length);
  }

  /** Lists the sites of the nodes that the open example's pieces touch. */
  private focusOf(example: i32): Ints {
    const pieces = this.pieces;
    const focus = this.focus;
    const first = this.problem.store.firstSite(example);
    const nodeCount = this.problem.store.nodeCount(example);
    // It starts as a flag for each node, and one for all the other sites.
    focus.zeros(nodeCount + 1);
    for (let kept = pieces.start; pieces.holds(kept); kept = kept.next)
      for (let p = 0; p < kept.count; p++) focus[min(nodeCount, Parts.at(kept.parts, p).site - first)] = 1;
    let count = 0;
    for (let node = 0; node < nodeCount; node++) {
      const flag = focus[node];
      focus[count] = first + node;
      count += flag;
    }
    focus.length = count;
    return focus;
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
