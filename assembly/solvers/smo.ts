// Maximises the hinge dual
//
//     D(α) = Σ_p α_p·loss_p − R*(η),     η = Σ_p α_p·F·d_p,
//
// under any smooth prior. The d_p are the pieces of the differences z* − z that inference has found. Each spans
// a run of its example's places, and pieces that share no place combine freely into outputs. So α ≥ 0 is the
// marginal of a distribution over outputs exactly when the pieces over each place have at most the example's
// cost as their mass. If every difference is one piece, that is the usual simplex.
//
// A visit finds the most violated output that the pieces can form, and the least violated one that has mass.
// Wherever the two differ it moves mass from the second to the first, each stretch by its own exact line search.
// Sweeps with inference alternate with cheap ones over the kept pieces alone.

import { Parts } from '../features/parts';
import { Archive } from '../numeric/archive';
import { Doubles, Ints, Vector } from '../numeric/vector';
import { Kept, KeptPieces } from './kept-pieces';
import { Problem } from './problem';
import { Solver } from './solver';

/** The sweeps of a pass that have inference, besides that of the certificate. */
const INFERENCES_PER_PASS = 2;
/** A step that could gain less than this share of a piece's mean gap is skipped. */
const NEGLIGIBLE_SHARE = 0.3;
/** A long example is scored and improved a window at a time, in random order, so that scores stay fresh. */
const WINDOW = 64;
/** Pieces may be this many nodes longer each pass. At first all is wrong, and one long piece would block every step. */
const PIECE_GROWTH = 8;
/** A place with less than this share of the cost left is full. */
const FULL = 1e-9;
/** Outweighs any violation, so the least violated output covers every full place that it can. */
const UNCOVERED = 1e9;

export class Smo extends Solver {
  private readonly pieces: KeptPieces;
  private readonly change: Parts = new Parts();
  private usesInference: bool = true;
  private hasMoved: bool = false;
  private longestPiece: i32 = 0;
  /** At the last certificate: the gap, and how many pieces the worst outputs had. */
  private totalGap: f64 = 0;
  private pieceCount: f64 = 0;
  /** A stretch that could gain less than this is left alone. */
  private threshold: f64 = 0;
  /** For the open example, by place: the mass not yet used, and the piece there of each of the two outputs. */
  private readonly room: Doubles = new Doubles();
  private readonly best: Vector<usize> = new Vector<usize>();
  private readonly worst: Vector<usize> = new Vector<usize>();
  private readonly totals: Doubles = new Doubles();
  private readonly windows: Ints = new Ints();
  /** For each site of the open example, the window in which its row was last scored. */
  private readonly scoredAt: Vector<i64> = new Vector<i64>();
  private windowCount: i64 = 0;

  /** One sweep in `inferencePeriod` has inference. */
  constructor(
    problem: Problem,
    private readonly inferencePeriod: i32,
  ) {
    super(problem);
    this.pieces = new KeptPieces(problem.store.exampleCount);
  }

  beginSweep(index: i32): bool {
    if (index == INFERENCES_PER_PASS * this.inferencePeriod) return false;
    this.usesInference = (index == 0 && this.longestPiece == 0) || (index + 1) % this.inferencePeriod == 0;
    if (index == 0) this.beginPass();
    this.queueByGap();
    return true;
  }

  private beginPass(): void {
    const meanGap = this.totalGap / max(this.pieceCount, <f64>this.problem.examples.length);
    // If the whole gap is in stretches that are each negligible, they must not be skipped for ever.
    this.threshold = this.hasMoved ? NEGLIGIBLE_SHARE * meanGap : 0;
    this.hasMoved = false;
    this.longestPiece = min(this.longestPiece + PIECE_GROWTH, i32.MAX_VALUE >> 2);
  }

  visit(example: i32): void {
    const problem = this.problem;
    const pieces = this.pieces;
    const placeCount = problem.structure.placeCount(example);
    if (this.usesInference) problem.violate(example, this.longestPiece);
    else if (pieces.isEmpty(example)) return;
    pieces.open(example);
    pieces.index(placeCount, this.usesInference ? problem.difference : null, this.longestPiece);
    const width = max(WINDOW, 3 * this.findRoom(placeCount, problem.cost(example)));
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
      const start = max(0, windows[i]);
      const end = min(placeCount, windows[i] + width);
      this.scoreWindow(example, start, end, this.usesInference && i == 0);
      this.improve(start, end, problem.cost(example));
    }
    pieces.dropEmpty();
  }

  beginCertificate(): bool {
    this.totalGap = this.pieceCount = 0;
    return true;
  }

  /** Also keeps the pieces of the worst output, which the next pass then has for nothing. */
  assess(example: i32): f64 {
    const problem = this.problem;
    const hinge = problem.violate(example);
    this.pieces.open(example);
    const gap = max(0, problem.cost(example) * hinge - this.weighViolations());
    this.noteGap(example, gap);
    this.totalGap += gap;
    this.pieceCount += problem.difference.pieceCount;
    this.pieces.dropEmpty();
    this.pieces.index(problem.structure.placeCount(example), problem.difference, this.longestPiece);
    return hinge;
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
    this.aim();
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
    const changedBefore = this.totals;
    changedBefore.zeros(this.problem.structure.placeCount(example) + 1);
    for (let i = 0; i < change.pieceCount; i++)
      for (let place = change.piece(i).first; place <= change.piece(i).last; place++)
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
    this.totalGap = this.longestPiece = 0;
  }

  transfer(archive: Archive): void {
    super.transfer(archive);
    this.hasMoved = archive.flag(this.hasMoved);
    this.longestPiece = archive.int(this.longestPiece);
    this.totalGap = archive.double(this.totalGap);
    this.pieceCount = archive.double(this.pieceCount);
  }

  transferItem(example: i32, archive: Archive): void {
    this.pieces.transfer(example, archive);
  }

  private aim(): void {
    this.problem.merge(this.change);
    this.problem.features.aim(this.change);
  }

  /** Works out the violations of the pieces inside a window, first scoring their parts unless those are fresh. */
  private scoreWindow(example: i32, start: i32, end: i32, isFresh: bool): void {
    const problem = this.problem;
    const scores = problem.scores.data;
    const firstSite = problem.store.firstSite(example);
    const scoredAt = this.scoredAt;
    scoredAt.padTo(problem.store.firstSite(example + 1) - firstSite);
    const time = ++this.windowCount;
    for (let place = start; place < end; place++) {
      for (let kept = this.pieces.endingAt(place); Kept.exists(kept); kept = kept.sibling) {
        for (let i = 0; !isFresh && i < kept.count; i++) {
          const part = Parts.at(kept.parts, i);
          if (scoredAt[part.site - firstSite] == time) continue;
          if (problem.features.scorePart(part.site, part.state, scores))
            scoredAt[part.site - firstSite] = time;
        }
        kept.violation = kept.loss - Parts.dotOf(kept.parts, kept.count, problem.store, scores);
      }
    }
  }

  /** Σ mass · violation over the open example's pieces, from scores that are up to date. */
  private weighViolations(): f64 {
    const problem = this.problem;
    const pieces = this.pieces;
    let sum: f64 = 0;
    for (let kept = pieces.start; pieces.holds(kept); kept = kept.next) {
      sum +=
        kept.mass * (kept.loss - Parts.dotOf(kept.parts, kept.count, problem.store, problem.scores.data));
    }
    return sum;
  }

  /** Fills `room`, and returns how many places the longest piece spans. */
  private findRoom(placeCount: i32, cost: f64): i32 {
    const pieces = this.pieces;
    const room = this.room;
    let longest = 0;
    room.resize(placeCount);
    for (let place = 0; place < placeCount; place++) room[place] = cost;
    for (let kept = pieces.start; pieces.holds(kept); kept = kept.next) {
      for (let place = kept.first; place <= kept.last; place++) room[place] -= kept.mass;
      longest = max(longest, kept.last + 1 - kept.first);
    }
    return longest;
  }

  /** One round of steps among the pieces inside a window. */
  private improve(windowStart: i32, windowEnd: i32, cost: f64): void {
    this.choose(this.best, true, windowStart, windowEnd, FULL * cost);
    this.choose(this.worst, false, windowStart, windowEnd, FULL * cost);
    for (let first = windowStart, end = 0; first < windowEnd; first = end) {
      end = first + 1;
      if (this.best[first] == this.worst[first]) continue;
      for (let place = first; place < end; place++)
        end = max(end, max(Smo.end(this.best[place]), Smo.end(this.worst[place])));
      this.exchange(first, end, cost);
    }
  }

  @inline
  private static end(kept: usize): i32 {
    return kept == 0 ? 0 : changetype<Kept>(kept).last + 1;
  }

  /**
   * Chooses pieces that share no place, by dynamic programming over the places: those of most violation, or
   * those of least violation that have mass and cover every full place. Notes the piece at each place.
   */
  @inline
  private choose(chosen: Vector<usize>, wantsMost: bool, start: i32, end: i32, full: f64): void {
    const placeCount = this.room.length;
    const totals = this.totals;
    totals.resize(placeCount + 1);
    totals[start] = 0;
    chosen.resize(placeCount);
    for (let place = start; place < end; place++) {
      let total = totals[place] - (!wantsMost && this.room[place] < full ? UNCOVERED : 0);
      let choice: usize = 0;
      for (let kept = this.pieces.endingAt(place); Kept.exists(kept); kept = kept.sibling) {
        if (kept.first < start) continue;
        const withIt = totals[kept.first] + (wantsMost ? kept.violation : -kept.violation);
        if (!(withIt > total && (wantsMost || kept.mass > 0))) continue;
        total = withIt;
        choice = changetype<usize>(kept);
      }
      totals[place + 1] = total;
      chosen[place] = choice;
    }
    for (let place = end - 1; place >= start; place--) {
      const choice = chosen[place];
      while (choice != 0 && place > changetype<Kept>(choice).first) chosen[--place] = choice;
    }
  }

  /** Moves mass from the worst output to the best, over the places from `first` up to `end`. */
  private exchange(first: i32, end: i32, cost: f64): void {
    const change = this.change;
    let ascent: f64 = 0;
    let limit = cost;
    change.clear();
    for (let place = first; place < end; place++) {
      const to = changetype<Kept | null>(this.best[place]);
      const from = changetype<Kept | null>(this.worst[place]);
      limit = min(limit, from ? from.mass : this.room[place]);
      if (to && to.first == place) ascent += to.violation;
      if (from && from.first == place) ascent -= from.violation;
    }
    if (!(limit > 0 && ascent * cost > this.threshold)) return;
    for (let place = first; place < end; place++) {
      this.list(this.best[place], place, 1);
      this.list(this.worst[place], place, -1);
    }
    this.aim();
    const mass = this.problem.features.lineSearch(change.loss, limit);
    if (!(mass > 0)) return;
    this.problem.features.step(mass);
    this.hasMoved = true;
    for (let place = first; place < end; place++) {
      const to = changetype<Kept | null>(this.best[place]);
      const from = changetype<Kept | null>(this.worst[place]);
      if (to && to.first == place) to.mass += mass;
      if (from && from.first == place) from.mass -= mass;
    }
  }

  @inline
  private list(piece: usize, place: i32, sign: f32): void {
    const kept = changetype<Kept>(piece);
    if (piece == 0 || kept.first != place) return;
    this.change.addAll(kept.parts, kept.count, sign);
    this.change.loss += sign * kept.loss;
  }
}
