// Maximises the hinge dual of smo.ts, under a Gaussian prior of variance σ², where each example is one site whose
// states either exclude each other or are each on or off. An example keeps its rivals: the states k that it gets
// wrong with a share α_k > 0 of its cost. No two states share a weight, so in one example's shares the dual is
//
//     cost · Σ_k (v_k·Δ_k − h_k·Δ_k²/2),     v_k the violation,  h_k = cost·σ²·‖x‖²,
//
// and a visit moves them all to their optimum at once: each into [0, 1], or together onto the simplex with the true
// state. Only the most violated few states join at a time, so that rows of weights stay short.

import { LinearFeatures } from '../features/linear';
import { Parts } from '../features/parts';
import { SiteUpdate } from '../features/site-update';
import { Archive } from '../numeric/archive';
import { keepLargest } from '../numeric/largest';
import { Quad, Row } from '../numeric/simd';
import { Doubles, Floats, Ints } from '../numeric/vector';
import { Problem } from './problem';
import { Solver } from './solver';

const SWEEPS_PER_PASS = 4;
/** So many states may join an example's rivals in a visit, and one more for every `RIVALS_PER_NEWCOMER` that it has. */
const NEWCOMERS = 16;
const RIVALS_PER_NEWCOMER = 3;
/** A newcomer must be violated by this share of the most that any is. */
const NEWCOMER_SHARE: f32 = 0.5;
/** Stands for h_k where a state has no weights. */
const LEAST_CURVATURE = 1e-9;
/** Rivals with more than this have all of the cost, but for rounding. */
const FULL = 1 - 1e-6;

@unmanaged
@final
class Rival {
  state: i32;
  share: f32;
  /** ‖x‖², over the attributes that may have a weight for this state. */
  norm: f32;
}

const RIVAL_WORDS = 3;

export class OneSite extends Solver {
  private readonly blocks: Ints[] = [];
  /** For each example, the norm of its first true state; that of every state, unless the table is fixed. */
  private readonly norms: Floats = new Floats();
  private readonly rowTotals: Floats = new Floats();
  private readonly update: SiteUpdate;
  private readonly newcomers: Ints = new Ints();
  private readonly excesses: Floats = new Floats();
  /** For the open example: its rivals, z*, and by rival the violation, 1/h_k and the share to come. */
  private block: Ints = new Ints();
  private truth: Parts = new Parts();
  private readonly violations: Doubles = new Doubles();
  private readonly rates: Doubles = new Doubles();
  private readonly shares: Doubles = new Doubles();

  constructor(
    problem: Problem,
    private readonly features: LinearFeatures,
    private readonly variance: f32,
    private readonly isExclusive: bool,
  ) {
    super(problem);
    const store = problem.store;
    const table = store.tables[0];
    this.update = new SiteUpdate(store, table);
    this.rowTotals.zeros(table.rowCount);
    for (let example = 0; example < store.exampleCount; example++) {
      this.blocks.push(new Ints());
      this.open(example);
      this.norms.push(this.normOf(example, isExclusive && table.isFixed ? this.trueState : -1));
    }
    features.expectLongLists(table);
  }

  beginSweep(index: i32): bool {
    if (index == SWEEPS_PER_PASS) return false;
    this.queueByGap();
    return true;
  }

  visit(example: i32): void {
    const cost = this.problem.cost(example);
    this.open(example);
    this.admit(example, this.findViolations(example));
    const count = this.rivalCount;
    if (count == 0) return;
    this.rates.resize(count);
    this.shares.resize(count);
    for (let i = 0; i < count; i++) this.rates[i] = this.rateOf(cost, this.rival(i).norm);
    if (this.isExclusive) this.project(this.rateOf(cost, this.norms[example]));
    else for (let i = 0; i < count; i++) this.shares[i] = min(1, this.shareAt(i, 0));
    this.moveShares(example, false);
  }

  beginRebuild(): bool {
    this.features.reset();
    return true;
  }

  rebuild(example: i32): void {
    this.open(example);
    this.shares.length = 0;
    for (let i = 0; i < this.rivalCount; i++) this.shares.push(this.rival(i).share);
    this.moveShares(example, true);
  }

  assess(example: i32): f64 {
    this.open(example);
    const row = this.findViolations(example);
    const width = this.problem.store.partCount(example);
    const hinge = this.isExclusive ? <f64>Row.max(row, width) : OneSite.sumPositive(row, width);
    this.noteGap(example, this.problem.cost(example) * (hinge - this.weigh(row)));
    return hinge;
  }

  gain(): f64 {
    const problem = this.problem;
    let gain: f64 = 0;
    for (let i = 0; i < problem.examples.length; i++) {
      const example = problem.examples[i];
      this.open(example);
      // With no scores, violations are losses.
      Row.fill(problem.scores.data, 0, problem.store.partCount(example));
      gain += problem.cost(example) * this.weigh(this.toViolations(example, problem.scores.data));
    }
    return gain;
  }

  transferItem(example: i32, archive: Archive): void {
    archive.vector<i32>(this.blocks[example]);
  }

  private open(example: i32): void {
    this.block = this.blocks[example];
    this.truth = this.problem.target(example);
  }

  @inline
  private get rivalCount(): i32 {
    return this.block.length / RIVAL_WORDS;
  }

  @inline
  private rival(index: i32): Rival {
    return changetype<Rival>(this.block.at(RIVAL_WORDS * index));
  }

  @inline
  private get trueState(): i32 {
    return Parts.at(this.truth.data, 0).state;
  }

  private findViolations(example: i32): usize {
    return this.toViolations(example, this.problem.score(example));
  }

  /** Turns a row of scores into what getting each state wrong gains, its loss included. */
  private toViolations(example: i32, row: usize): usize {
    const table = this.problem.store.tables[0];
    this.problem.structure.addLoss(example, row, 1);
    if (this.isExclusive) {
      const right = v128.load32_splat(row + Row.bytes(this.trueState));
      for (let at = row; at < row + Row.bytes(table.width); at += 16)
        v128.store(at, f32x4.sub(v128.load(at), right));
    }
    for (let i = 0; !this.isExclusive && i < this.truth.count; i++) {
      const state = Parts.at(this.truth.data, i).state;
      Row.set(row, state, -Row.get(row, state));
    }
    Row.forbidPadding(row, table.columns);
    return row;
  }

  /** Σ α_k · row_k */
  private weigh(row: usize): f64 {
    let sum: f64 = 0;
    for (let i = 0; i < this.rivalCount; i++)
      sum += <f64>this.rival(i).share * Row.get(row, this.rival(i).state);
    return sum;
  }

  /** Fills `violations`, and adds the newcomers to the rivals, which stay in no order. Spoils the row. */
  private admit(example: i32, row: usize): void {
    const store = this.problem.store;
    const width = store.partCount(example);
    const newcomers = this.newcomers;
    const count = this.rivalCount;
    let least: f32 = Infinity;
    let total: f64 = 0;
    this.violations.resize(count);
    for (let i = 0; i < count; i++) {
      const violation = Row.get(row, this.rival(i).state);
      this.violations[i] = violation;
      least = min(least, violation);
      total += this.rival(i).share;
      Row.set(row, this.rival(i).state, -Infinity);
    }
    // A state can only gain its share from one that is violated less.
    const floor: f32 = this.isExclusive && total > FULL ? max<f32>(0, least) : 0;
    if (this.isExclusive) Row.set(row, this.trueState, -Infinity);
    const top = Row.max(row, width);
    if (!(top > floor)) return;
    const bar = f32x4.splat(min(top, floor + NEWCOMER_SHARE * (top - floor)));
    newcomers.length = this.excesses.length = 0;
    for (let first = 0; first < width; first += 4) {
      const isViolated = f32x4.ge(v128.load(row + Row.bytes(first)), bar);
      for (let lanes = i32x4.bitmask(isViolated); lanes != 0; lanes &= lanes - 1) {
        newcomers.push(first + ctz(lanes));
        this.excesses.push(Row.get(row, first + ctz(lanes)) - floor);
      }
    }
    keepLargest(newcomers, this.excesses, NEWCOMERS + count / RIVALS_PER_NEWCOMER);
    for (let i = 0; i < newcomers.length; i++) {
      const rival = changetype<Rival>(this.block.extend(RIVAL_WORDS));
      rival.state = newcomers[i];
      rival.share = 0;
      rival.norm = store.tables[0].isFixed ? this.normOf(example, rival.state) : this.norms[example];
      this.violations.push(Row.get(row, rival.state));
    }
  }

  @inline
  private rateOf(cost: f64, norm: f32): f64 {
    return 1 / max(LEAST_CURVATURE, cost * this.variance * norm);
  }

  /** A rival's best share if each unit of share has this price. */
  @inline
  private shareAt(index: i32, price: f64): f64 {
    return max(0, this.rival(index).share + (this.violations[index] - price) * this.rates[index]);
  }

  /** Finds the price at which the changes of all shares, the true state's too, add up to 0, by Newton's method from below. */
  private project(trueRate: f64): void {
    const count = this.rivalCount;
    const shares = this.shares;
    let taken: f64 = 0;
    for (let i = 0; i < count; i++) {
      taken += this.rival(i).share;
      shares[i] = 1;
    }
    let trueShare: f64 = 1;
    for (let holders = count + 1, before = i32.MAX_VALUE; holders < before && holders > 0; ) {
      let excess = trueShare > 0 ? 0 : taken - 1;
      let slope = trueShare > 0 ? trueRate : 0;
      for (let i = 0; i < count; i++) {
        excess += shares[i] > 0 ? this.violations[i] * this.rates[i] : -this.rival(i).share;
        slope += shares[i] > 0 ? this.rates[i] : 0;
      }
      const price = excess / slope;
      trueShare = 1 - taken - price * trueRate;
      before = holders;
      holders = i32(trueShare > 0);
      for (let i = 0; i < count; i++) {
        shares[i] = this.shareAt(i, price);
        holders += i32(shares[i] > 0);
      }
    }
    // Rounding must not leave the simplex, or the dual would be no bound.
    let total: f64 = 0;
    for (let i = 0; i < count; i++) total += shares[i];
    for (let i = 0; total > 1 && i < count; i++) shares[i] /= total;
  }

  /** Gives the rivals their `shares`, drops those with none, and moves the weights to match. */
  private moveShares(example: i32, isFromZero: bool): void {
    const features = this.features;
    const update = this.update;
    const cost = this.problem.cost(example);
    const signs = this.problem.residual.data;
    const count = this.rivalCount;
    for (let i = 0; i < count; i++) Row.set(signs, this.rival(i).state, -1);
    for (let i = 0; i < this.truth.count; i++) Row.set(signs, Parts.at(this.truth.data, i).state, 1);
    let total: f64 = 0;
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const state = this.rival(i).state;
      const share = <f32>this.shares[i];
      const mass = cost * (<f64>share - (isFromZero ? 0 : this.rival(i).share));
      update.set(state, Row.get(signs, state) * <f32>mass);
      total += mass;
      this.rival(kept).state = state;
      this.rival(kept).share = share;
      this.rival(kept).norm = this.rival(i).norm;
      kept += i32(share > 0);
    }
    this.block.length = RIVAL_WORDS * kept;
    if (this.isExclusive) update.set(this.trueState, <f32>total);
    const site = this.problem.store.firstSite(example);
    update.addTo(features.eta, site, 1);
    if (!features.prior.isIdentity) update.addTo(features.weights, site, this.variance);
    update.clear();
  }

  /** ‖x‖² over the attributes that have a weight for `state`, or over all if that is −1. One may be listed twice. */
  private normOf(example: i32, state: i32): f32 {
    const store = this.problem.store;
    const table = store.open(store.firstSite(example));
    const totals = this.rowTotals.data;
    let norm: f32 = 0;
    for (let i = 0; i < store.count; i++) Row.bump(totals, store.row(i), store.value(i));
    for (let i = 0; i < store.count; i++) {
      const value = Row.get(totals, store.row(i));
      if (state < 0 || table.find(store.row(i), state) >= 0) norm += value * value;
      Row.set(totals, store.row(i), 0);
    }
    return norm;
  }

  private static sumPositive(row: usize, count: i32): f64 {
    let sum = f64x2.splat(0);
    for (let at: usize = 0; at < Row.bytes(count); at += 16) {
      const positive = f32x4.pmax(v128.load(row + at), f32x4.splat(0));
      sum = f64x2.add(sum, f64x2.add(Quad.low(positive), Quad.high(positive)));
    }
    return Quad.wideSum(sum);
  }
}
