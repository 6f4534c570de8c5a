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
// iterate of k steps ago. This file has what does not depend on the kind of graph: when to stop, and when to move
// the anchor and the penalty η.

import { now } from '../../host';
import { Ints } from '../../numeric/vector';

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

export abstract class Relaxation {
  /** Solving stops once `bound − value ≤ tolerance + relativeTolerance·|bound + offset|`, or within rounding error. */
  tolerance: f64 = 0;
  relativeTolerance: f64 = 0;
  /** What the caller has taken off every score. */
  offset: f64 = 0;
  /** A bound known beforehand. At most 1e-5 of the distance below it is allowed as rounding error. */
  ceiling: f64 = Infinity;
  maxIterations: i32 = 1000;
  /** By the host's clock. */
  deadline: f64 = Infinity;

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
  /** The same, or `BranchAndBound.search` has ruled out anything better. */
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

  /** Adds the penalty and the iterate to `state`. */
  protected append(state: Ints): void {
    state.push(reinterpret<i32>(<f32>this.penalty));
    this.save(state.extend(this.savedWords()));
  }

  protected allowance(bound: f64): f64 {
    const noise = min(this.noise, 1e-5 * (this.ceiling - bound));
    return max(noise, this.tolerance + this.relativeTolerance * abs(bound + this.offset));
  }

  protected isLate(): bool {
    return this.deadline < Infinity && now() >= this.deadline;
  }

  protected isBeaten(bound: f64): bool {
    return bound == -Infinity || bound - this.labellingScore <= this.allowance(bound);
  }

  /** Iterates until the gap is closed, and returns the lowest bound met. `lastWork` is −1 outside a search. */
  protected descend(bound: f64, maxIterations: i32, lastWork: f64): f64 {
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
      // Skipping a factor that has not changed also takes time.
      this.work += this.sweepWork / 32;
      const isFixed = this.disagreement + this.movement == 0;
      const isLast = iteration >= maxIterations || (isBranch && this.work >= lastWork) || this.isLate();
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
        const shouldBranch = isBranch && gap < BRANCH_GAP * (bound - this.labellingScore);
        checks++;
        if (isClosed || shouldBranch || isLast || (checks & (checks - 1)) == 0) this.round();
        if (this.labellingScore == -Infinity) {
          // The dual of an infeasible relaxation falls without end.
          if (isNaN(lowest)) lowest = this.lowestScore();
          if (bound < lowest - this.noise - 1e-6 * abs(lowest)) return -Infinity;
        }
        const isDone = isClosed || this.isBeaten(bound);
        if (!isBranch) this.isConverged = isDone;
        if (isDone || shouldBranch || isLast) return bound;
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
