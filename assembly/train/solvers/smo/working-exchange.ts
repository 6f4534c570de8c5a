// The steps of `WorkingSetSmo` within one example. Most pieces have room, and take a plain coordinate step. Only where
// a violated piece finds a place full does mass have to be exchanged.

import { Ints } from '../../../numeric/vector';
import { Problem } from '../problem';
import { Kept, KeptPieces } from './kept-pieces';
import { FULL, PieceExchange } from './piece-exchange';
import { Terms } from './terms';

/** Each sweep comes soon after the last, so a cluster gets few rounds. */
const ROUNDS = 2;

export class WorkingExchange extends PieceExchange {
  private readonly order: Ints = new Ints();
  /** By place: 1 if a violated piece that had no room ends there. */
  private readonly blocked: Ints = new Ints();
  /** A coordinate step is so many times the best one. Any factor below 2 still raises the dual. */
  relaxation: f64 = 1;

  constructor(
    problem: Problem,
    pieces: KeptPieces,
    private readonly terms: Terms,
  ) {
    super(problem, pieces);
  }

  /** A coordinate step for each piece, in random order. True if some piece needs an exchange. */
  ascend(placeCount: i32): bool {
    const pieces = this.pieces;
    const order = this.order;
    order.length = 0;
    for (let kept = pieces.start; pieces.holds(kept); kept = kept.next) order.push(changetype<i32>(kept));
    this.problem.random.shuffle(order);
    let isBlocked = false;
    for (let i = 0; i < order.length; i++) {
      const kept = changetype<Kept>(order[i]);
      if (this.ascendAlong(kept)) continue;
      if (!isBlocked) this.blocked.zeros(placeCount);
      this.blocked[kept.last] = 1;
      isBlocked = true;
    }
    return isBlocked;
  }

  /** False if other pieces keep this one from a step that is worth taking. */
  @inline
  private ascendAlong(kept: Kept): bool {
    const room = this.room;
    const full = FULL * this.cost;
    const violation = kept.loss - this.terms.score(kept);
    kept.violation = violation;
    let limit = violation > 0 ? this.cost : kept.mass;
    for (let place = kept.first; violation > 0 && place <= kept.last; place++)
      limit = min(limit, room[place]);
    if (violation > 0 && limit < full)
      return kept.mass > this.cost - full || this.isNegligible(violation, false);
    if (limit == 0 || violation == 0 || this.isNegligible(abs(violation), true)) return true;
    const curvature = this.terms.curvature(kept);
    const mass = copysign(min(limit, (this.relaxation * abs(violation)) / curvature), violation);
    kept.violation -= mass * curvature;
    this.terms.step(kept, <f32>mass);
    kept.mass += mass;
    for (let place = kept.first; place <= kept.last; place++) room[place] -= mass;
    return true;
  }

  protected roundsFor(start: i32, end: i32, _count: i32): i32 {
    for (let place = start; place < end; place++) if (this.blocked[place]) return ROUNDS;
    return 0;
  }

  /** The violations that `ascend` left are good enough to choose by. */
  protected rate(start: i32, end: i32, isScored: bool): void {
    for (let place = start; !isScored && place < end; place++) {
      for (let kept = this.pieces.endingAt(place); Kept.exists(kept); kept = kept.sibling)
        kept.violation = kept.loss - this.terms.score(kept);
    }
  }

  protected prefetch(_start: i32, _end: i32): void {}

  protected step(limit: f64): f64 {
    const moved = this.moved;
    let ascent: f64 = 0;
    for (let i = 0; i < moved.length; i++) {
      const kept = changetype<Kept>(moved[i]);
      ascent += this.signs[i] * (kept.loss - this.terms.score(kept));
    }
    if (!(ascent > 0)) return 0;
    const curvature = this.terms.curvatureOfSum(moved.data, this.signs.data, moved.length);
    const mass = min(limit, ascent / curvature);
    for (let i = 0; i < moved.length; i++)
      this.terms.step(changetype<Kept>(moved[i]), this.signs[i] * <f32>mass);
    return mass;
  }
}
