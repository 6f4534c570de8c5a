// Maximises the hinge dual
//
//     D(α) = Σ_p α_p·loss_p − R*(η),     η = Σ_p α_p·F·d_p,
//
// under any smooth prior. The d_p are the pieces of the differences z* − z that inference has found. Each spans
// a run of its example's places, and pieces that share no place combine freely into outputs. So α ≥ 0 is the
// marginal of a distribution over outputs exactly when the pieces over each place have at most the example's
// cost as their mass. If every difference is one piece, that is the usual simplex.
//
// A visit moves mass between the example's pieces. Sweeps with inference alternate with cheap ones over the kept
// pieces alone. Any weights give a valid primal, so the model may be an average of the last iterates.

import { Parts } from '../../../features/store/parts';
import { Archive } from '../../../numeric/archive';
import { Ints } from '../../../numeric/vector';
import { Problem } from '../problem';
import { Solver } from '../solver';
import { KeptPieces } from './kept-pieces';
import { PieceExchange } from './piece-exchange';
import { TailAverage } from './tail-average';

/** The sweeps of a pass that have inference, besides that of the certificate. */
const INFERENCES_PER_PASS = 2;
/**
 * A step whose slope is less than this share of the sweep's mean is not worth its time. Early sweeps all pay for
 * inference, so they skip less.
 */
const NEGLIGIBLE_SHARE = 0.4;
/** A long example is scored and improved a window at a time, in random order, so that scores stay fresh. */
const WINDOW = 64;
/** Pieces may be this many nodes longer each pass. At first all is wrong, and one long piece would block every step. */
export const PIECE_GROWTH = 8;
/** The average takes so many samples in a pass's last sweep. */
const SAMPLES = 8;

export class Smo extends Solver {
  protected readonly pieces: KeptPieces;
  protected readonly exchange: PieceExchange;
  private readonly change: Parts = new Parts();
  private visitsToSample: i32 = 0;
  protected longestPiece: i32 = 0;
  private readonly windows: Ints = new Ints();
  private readonly changedBefore: Ints = new Ints();

  /** One sweep in `inferencePeriod` has inference. */
  constructor(
    problem: Problem,
    private readonly inferencePeriod: i32,
    private readonly average: TailAverage | null,
  ) {
    super(problem);
    const pieces = new KeptPieces(problem.store.exampleCount);
    this.pieces = pieces;
    this.exchange = new PieceExchange(problem, pieces);
  }

  beginSweep(index: i32): bool {
    const sweepCount = INFERENCES_PER_PASS * this.inferencePeriod;
    if (index == sweepCount) return false;
    if (index == 0) this.beginPass();
    // At first most pieces are yet to be found.
    const isEarly = this.longestPiece == PIECE_GROWTH && index < 2 * INFERENCES_PER_PASS;
    this.stepsByInference = isEarly || (index + 1) % this.inferencePeriod == 0;
    this.queueByGap();
    this.exchange.beginSweep(isEarly ? NEGLIGIBLE_SHARE / 2 : NEGLIGIBLE_SHARE);
    this.visitsToSample = index == sweepCount - 1 ? this.queue.length : 0;
    return true;
  }

  protected beginPass(): void {
    this.forgetWeights();
    this.longestPiece = min(this.longestPiece + PIECE_GROWTH, i32.MAX_VALUE >> 2);
  }

  visit(example: i32): void {
    this.improve(example);
    const average = this.average;
    if (!average || this.visitsToSample == 0) return;
    if (--this.visitsToSample % (1 + this.queue.length / SAMPLES) == 0) average.sample();
  }

  private improve(example: i32): void {
    const problem = this.problem;
    const pieces = this.pieces;
    const placeCount = problem.structure.placeCount(example);
    if (this.stepsByInference) problem.violateSparsely(example, this.longestPiece);
    else if (pieces.isEmpty(example)) return;
    pieces.open(example);
    pieces.index(placeCount, this.stepsByInference ? problem.difference : null, this.longestPiece);
    for (let kept = pieces.start; this.stepsByInference && pieces.holds(kept); kept = kept.next)
      problem.scoreParts(kept.parts, kept.count);
    const longest = this.exchange.open(example, placeCount);
    this.improveWindows(this.exchange, placeCount, longest, this.stepsByInference && problem.isScored);
    pieces.dropEmpty();
  }

  /** No piece of the open example spans more places than `longest`. */
  protected improveWindows(exchange: PieceExchange, placeCount: i32, longest: i32, isScored: bool): void {
    const problem = this.problem;
    const width = max(WINDOW, 3 * longest);
    const windows = this.windows;
    windows.length = 0;
    for (
      let start = placeCount > width ? -problem.random.below(width) : 0;
      start < placeCount;
      start += width
    )
      windows.push(start);
    problem.random.shuffle(windows);
    for (let i = 0; i < windows.length; i++) {
      const end = min(placeCount, windows[i] + width);
      exchange.improve(max(0, windows[i]), end, isScored && i == 0);
    }
  }

  beginCertificate(): bool {
    const average = this.average;
    if (average) average.activate();
    return true;
  }

  forgetWeights(): void {
    const average = this.average;
    if (average) average.clear();
  }

  /** Also keeps the pieces of the worst output, which the next pass then has at no cost. */
  assess(example: i32): f64 {
    const problem = this.problem;
    const hinge = problem.violateSparsely(example);
    this.pieces.open(example);
    this.noteGap(example, problem.cost(example) * hinge - this.weighViolations());
    this.dropIdle();
    this.pieces.index(problem.structure.placeCount(example), problem.difference, this.longestPiece);
    return hinge;
  }

  /** Drops those of the open example's pieces that are not worth keeping. */
  protected dropIdle(): void {
    this.pieces.dropEmpty();
  }

  beginRebuild(): bool {
    this.problem.features.reset();
    return true;
  }

  rebuild(example: i32): void {
    const pieces = this.pieces;
    const cost = this.problem.cost(example);
    this.change.clear();
    pieces.open(example);
    for (let kept = pieces.start; pieces.holds(kept); kept = kept.next) {
      if (kept.mass > 0) this.change.addAll(kept.parts, kept.count, <f32>(kept.mass / cost));
    }
    this.problem.merge(this.change);
    this.problem.features.aim(this.change);
    this.problem.features.step(cost);
  }

  gain(): f64 {
    const pieces = this.pieces;
    let gain: f64 = 0;
    for (let example = 0; example < this.problem.store.exampleCount; example++) {
      pieces.open(example);
      for (let kept = pieces.start; pieces.holds(kept); kept = kept.next) gain += kept.mass * kept.loss;
    }
    return gain;
  }

  /** A piece that shares no place with the change is still a difference from z*, of the same loss. */
  retarget(example: i32, change: Parts, _keepsLoss: bool): void {
    const pieces = this.pieces;
    const changedBefore = this.changedBefore;
    changedBefore.zeros(this.problem.structure.placeCount(example) + 1);
    for (let i = 0; i < change.pieces.length; i++)
      for (let place = change.pieces[i].first; place <= change.pieces[i].last; place++)
        changedBefore[place + 1] = 1;
    for (let place = 1; place < changedBefore.length; place++)
      changedBefore[place] += changedBefore[place - 1];
    pieces.open(example);
    for (let kept = pieces.start; pieces.holds(kept); kept = kept.next)
      if (changedBefore[kept.last + 1] > changedBefore[kept.first]) kept.mass = 0;
    pieces.dropEmpty();
  }

  shrink(share: f64): void {
    const pieces = this.pieces;
    for (let example = 0; example < this.problem.store.exampleCount; example++) {
      pieces.open(example);
      for (let kept = pieces.start; pieces.holds(kept); kept = kept.next) kept.mass *= share;
      pieces.dropEmpty();
    }
    if (share > 0) return;
    this.forgetGaps();
    this.longestPiece = 0;
  }

  transfer(archive: Archive): void {
    super.transfer(archive);
    const average = this.average;
    if (average) average.transfer(archive);
    this.longestPiece = archive.int(this.longestPiece);
  }

  transferItem(example: i32, archive: Archive): void {
    this.pieces.transfer(example, archive);
  }

  /** Σ mass · violation over the open example's pieces, from scores that are up to date. */
  private weighViolations(): f64 {
    const problem = this.problem;
    const pieces = this.pieces;
    let sum: f64 = 0;
    for (let kept = pieces.start; pieces.holds(kept); kept = kept.next) {
      problem.scoreParts(kept.parts, kept.count);
      sum +=
        kept.mass * (kept.loss - Parts.dotOf(kept.parts, kept.count, problem.store, problem.scores.data));
    }
    return sum;
  }
}
