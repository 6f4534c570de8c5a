// MAP by dual decomposition with ADMM (AD³). The relaxation is
//
//   max Σ θ·p + Σ_f θ_f·q_f   where q_f is a distribution over factor f's configurations, with marginals x_f = p.
//
// With multipliers that share out the variables' scores, Σ_f λ_f = θ, an iteration is
//
//   q_f = argmax θ_f·q + λ_f·x − η/2·‖x − p‖²;   p = the mean of the x_f;   λ_f −= η·(x_f − p),
//
// and Σ_f max (θ_f·q + λ_f·x) bounds the optimum from above at any λ. Plain ADMM spirals slowly towards the optimum of
// an LP, so a long run takes Halpern's steps: twice as long, and then 1/(k + 2) of the way back to an anchor, the
// iterate of k steps ago. This file has what does not depend on the kind of graph: when to stop, when to move the
// anchor and the penalty η, and branch and bound.

import { Doubles, Ints } from '../../numeric/vector';

/** A sum of squared differences between marginals that counts as none. */
export const SETTLED: f32 = 1e-13;
/** The relative error of a factor's best score. */
export const ROUNDING_ERROR: f64 = 3e-7;

/** The length of the first steps of p and λ, where plain ADMM has 1. Anything below 2 converges. */
const FIRST_STEP: f32 = 1.6;
/** Most problems are solved sooner than this, and without an anchor. */
const FIRST_ANCHOR = 12;
/** How far a warm start's penalty may be from what the scores suggest, and how far before it is of no use at all. */
const PENALTY_RANGE: f64 = 8;
const STALE_RANGE: f64 = 4096;
/** The search saves the iterate at each open decision while that takes fewer words than this. */
const MAX_SAVED_WORDS = 1 << 24;
/** The iterations between changes of the penalty and the anchor, at first and at most. */
const FIRST_PERIOD = 4;
const LONGEST_PERIOD = 400;
/** The penalty changes when one squared residual is so many times the other. */
const IMBALANCE: f64 = 3;
const MAX_PENALTY_FACTOR: f64 = 4;
/** The work between checks of the gap, in sweeps over all factors, unless a share of the work so far is more. */
const CHECK_PERIOD: f64 = 4;
const CHECK_SHARE: f64 = 0.125;
/** A subproblem is split once its gap is this share of the way from its bound down to the best labelling. */
const BRANCH_GAP: f64 = 0.3;
const BRANCH_ITERATIONS = 300;

export abstract class Relaxation {
  /** Solving stops once `bound − value ≤ tolerance + relativeTolerance·|bound + offset|`, or within rounding error. */
  tolerance: f64 = 0;
  relativeTolerance: f64 = 0;
  /** What the caller has taken off every score. */
  offset: f64 = 0;
  /** A bound known beforehand. No more than a hundred thousandth of the way down from it passes for rounding error. */
  ceiling: f64 = Infinity;
  maxIterations: i32 = 1000;

  /** No point of the relaxation scores more, however early solving stopped. −∞ proves that there is no labelling. */
  bound: f64 = 0;
  /** The score of the fractional point. */
  value: f64 = 0;
  /** The best labelling found: a state for each variable. */
  readonly labelling: Ints = new Ints();
  /** −∞ if every labelling tried was forbidden. */
  labellingScore: f64 = 0;
  /** The relaxation was solved to the tolerance, and did not just reach `maxIterations`. */
  isConverged: bool = false;
  /** The labelling is within the tolerance of the relaxation's bound, so it solves the relaxation too. */
  isIntegral: bool = false;
  /** The same, or `search` has ruled out anything better. */
  isProved: bool = false;
  /** Since solving began, a search included. */
  iterations: i32 = 0;
  /** Likewise, in updates of one factor. */
  work: f64 = 0;

  /** η */
  protected penalty: f64 = 1;
  /** The length of a step, and the share of the way back to the anchor that follows it: 0 while there is none. */
  protected step: f32 = 1;
  protected pullBack: f32 = 0;
  /** The penalty that the scores suggest. */
  protected typicalPenalty: f64 = 1;
  /** The work of updating every factor. */
  protected sweepWork: f64 = 0;
  /** Σ‖x_f − p‖² and Σ‖p − previous p‖² over all links, at the last iteration. */
  protected disagreement: f64 = 0;
  protected movement: f64 = 0;
  /** The gap that rounding errors may leave, as of the last `dualValue`. */
  protected noise: f64 = 0;

  /** For each open decision of the search: its choice, whether its second branch has begun, and its bound. */
  private readonly choices: Ints = new Ints();
  private readonly isSecond: Ints = new Ints();
  private readonly bounds: Doubles = new Doubles();
  /** Likewise, where in `saved` the iterate starts that its second branch is to begin with. */
  private readonly savedStarts: Ints = new Ints();
  private readonly saved: Ints = new Ints();

  /** One iteration. It adds to `work` and sets `disagreement` and `movement`, to 0 at a fixed point. */
  protected abstract iterate(): void;
  /** Makes p and λ the anchor. */
  protected abstract anchor(): void;
  protected abstract dualValue(): f64;
  /** Makes the fractional point from the iterate, and returns its score. */
  protected abstract primalValue(): f64;
  /** Rounds the fractional point, and keeps the result if it beats `labelling`. */
  protected abstract round(): void;
  /** A score that every permitted labelling reaches. */
  protected abstract lowestScore(): f64;
  /** A choice, such as a state of a variable, that is still open and best decided next; −1 if there is none. */
  protected abstract openChoice(): i32;
  /** Undoes every `decide`. */
  protected abstract reopen(): void;
  protected abstract decide(choice: i32, isTaken: bool): void;
  /** Fits the iterate to the decisions. Returns false if they plainly leave no labelling. */
  protected abstract restart(): bool;
  /** The iterate as a warm start. */
  protected abstract savedWords(): i32;
  protected abstract save(target: usize): void;
  protected abstract load(source: usize): void;

  /** Solves the relaxation, with `penalty` set from the scores. It starts from `state`, and leaves the iterate there. */
  protected relax(state: Ints | null): void {
    const typical = this.penalty;
    this.typicalPenalty = typical;
    if (state != null && state.length > 0) {
      const penalty: f64 = reinterpret<f32>(state[0]);
      if (penalty < STALE_RANGE * typical) {
        this.load(state.at(1));
        this.penalty = min(max(penalty, typical / PENALTY_RANGE), typical * PENALTY_RANGE);
      }
    }
    this.work = this.iterations = 0;
    this.labellingScore = this.value = -Infinity;
    this.bound = this.restart() ? this.descend(this.ceiling, this.maxIterations, -1) : -Infinity;
    this.isProved = this.isBeaten(this.bound);
    if (this.isProved) this.isConverged = true;
    this.isIntegral = this.isProved && this.bound > -Infinity;
    if (state == null) return;
    state.length = 0;
    if (this.bound == -Infinity) return;
    // Left to itself, a vector that is a little short would double.
    const words = 1 + this.savedWords();
    if (words > state.capacity) {
      state.free();
      state.reserve(words + (words >> 3));
    }
    this.append(state);
  }

  private append(state: Ints): void {
    state.push(reinterpret<i32>(<f32>this.penalty));
    this.save(state.extend(this.savedWords()));
  }

  /**
   * After solving, looks for the best labelling by depth-first branch and bound, with about `budget` more work at most.
   * It improves `labelling`, lowers `bound` to one on labellings alone, and returns `isProved`: that none beats
   * `labelling` by more than the tolerance. The fractional point and `value` are void afterwards.
   */
  search(budget: f64): bool {
    if (this.isProved) return true;
    const choices = this.choices;
    const isSecond = this.isSecond;
    const bounds = this.bounds;
    const savedStarts = this.savedStarts;
    const saved = this.saved;
    choices.length = isSecond.length = bounds.length = savedStarts.length = saved.length = 0;
    const lastWork = this.work + budget;
    let closedBound: f64 = -Infinity;
    let bound = this.bound;
    while (this.work < lastWork) {
      const choice = this.isBeaten(bound) ? -1 : this.openChoice();
      if (choice >= 0) {
        choices.push(choice);
        isSecond.push(0);
        bounds.push(bound);
        const hasRoom = saved.length < MAX_SAVED_WORDS;
        savedStarts.push(hasRoom ? saved.length : savedStarts[savedStarts.length - 1]);
        if (hasRoom) this.append(saved);
      } else {
        // With nothing left to choose, rounding has seen the only labelling.
        if (this.isBeaten(bound)) closedBound = max(closedBound, bound);
        let depth = choices.length;
        while (depth > 0 && isSecond[depth - 1]) depth--;
        if (depth > 0 && depth < choices.length && savedStarts[depth] > savedStarts[depth - 1])
          saved.length = savedStarts[depth];
        choices.length = isSecond.length = bounds.length = savedStarts.length = depth;
        bound = -Infinity;
        if (depth == 0) break;
        isSecond[depth - 1] = 1;
        bound = bounds[depth - 1];
        if (this.isBeaten(bound)) continue;
        this.penalty = reinterpret<f32>(saved[savedStarts[depth - 1]]);
        this.load(saved.at(savedStarts[depth - 1] + 1));
      }
      this.reopen();
      for (let i = 0; i < choices.length; i++) this.decide(choices[i], !isSecond[i]);
      this.work += this.sweepWork;
      bound = this.restart() ? this.descend(bound, BRANCH_ITERATIONS, lastWork) : -Infinity;
    }
    for (let i = 0; i < choices.length; i++) if (!isSecond[i]) bound = max(bound, bounds[i]);
    this.isProved = this.isBeaten(bound);
    this.bound = max(max(bound, closedBound), this.labellingScore);
    return this.isProved;
  }

  private allowance(bound: f64): f64 {
    const noise = min(this.noise, 1e-5 * (this.ceiling - bound));
    return max(noise, this.tolerance + this.relativeTolerance * abs(bound + this.offset));
  }

  private isBeaten(bound: f64): bool {
    return bound == -Infinity || bound - this.labellingScore <= this.allowance(bound);
  }

  /** Iterates until the gap is closed, and returns the lowest bound met. `lastWork` is −1 outside a search. */
  private descend(bound: f64, maxIterations: i32, lastWork: f64): f64 {
    const isBranch = lastWork >= 0;
    const firstWork = this.work;
    let nextCheck = firstWork + CHECK_PERIOD * this.sweepWork;
    let nextLook = FIRST_PERIOD;
    this.step = FIRST_STEP;
    this.pullBack = 0;
    let disagreement: f64 = 0;
    let movement: f64 = 0;
    let lowest: f64 = NaN;
    for (let iteration = 1, checks = 0; bound > -Infinity; iteration++) {
      this.iterate();
      this.iterations++;
      this.pullBack /= 1 + this.pullBack;
      // Even a factor that rests costs a look.
      this.work += this.sweepWork / 32;
      const isFixed = this.disagreement + this.movement == 0;
      const isLast = iteration >= maxIterations || (isBranch && this.work >= lastWork);
      if (isFixed || isLast || this.work >= nextCheck) {
        const noise = this.noise;
        bound = min(bound, this.dualValue());
        // The multipliers of an infeasible branch grow without end, which must not loosen the proof.
        if (isBranch) this.noise = noise;
        if (isBranch && this.isBeaten(bound)) return bound;
        this.value = this.primalValue();
        const gap = bound - this.value;
        // Where all scores tie, the ceiling allows no rounding error, but without a labelling nothing is being proved.
        const isOnlyNoise = this.labellingScore == -Infinity && gap <= this.noise;
        const isClosed = isFixed || isOnlyNoise || gap <= this.allowance(bound);
        const isRipe = isBranch && gap < BRANCH_GAP * (bound - this.labellingScore);
        checks++;
        if (isClosed || isRipe || isLast || (checks & (checks - 1)) == 0) this.round();
        if (this.labellingScore == -Infinity) {
          // The dual of an infeasible relaxation falls without end.
          if (isNaN(lowest)) lowest = this.lowestScore();
          if (bound < lowest - this.noise - 1e-6 * abs(lowest)) return -Infinity;
        }
        const isDone = isClosed || this.isBeaten(bound);
        if (!isBranch) this.isConverged = isDone;
        if (isDone || isRipe || isLast) return bound;
        this.work += this.sweepWork;
        nextCheck = this.work + max(CHECK_PERIOD * this.sweepWork, CHECK_SHARE * (this.work - firstWork));
      }
      disagreement += this.disagreement;
      movement += this.movement;
      if (iteration < nextLook) continue;
      this.balance(disagreement, movement);
      disagreement = movement = 0;
      nextLook += min(FIRST_PERIOD + (iteration >> 2), LONGEST_PERIOD);
      if (iteration < FIRST_ANCHOR) continue;
      this.anchor();
      this.step = 2;
      this.pullBack = 0.5;
    }
    return bound;
  }

  /** Both residuals are in units of probability, so keeping them level suits scores of any size. */
  private balance(disagreement: f64, movement: f64): void {
    const imbalance = max(disagreement, movement) / min(disagreement, movement);
    if (!(imbalance > IMBALANCE)) return;
    const factor = min(Math.sqrt(Math.sqrt(imbalance)), MAX_PENALTY_FACTOR);
    this.penalty = min(
      max(disagreement > movement ? this.penalty * factor : this.penalty / factor, 1e-30),
      1e32,
    );
  }
}
