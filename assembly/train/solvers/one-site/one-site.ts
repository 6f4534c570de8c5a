// Maximises the hinge dual of smo.ts, under a Gaussian prior of variance σ², where each example is one site whose
// states either exclude each other or are each on or off. An example keeps its rivals: the states k that it gets
// wrong with a share α_k > 0 of its cost. No two states share a weight, so in one example's shares the dual is
//
//     cost · Σ_k (v_k·Δ_k − h_k·Δ_k²/2),     v_k the violation,  h_k = cost·σ²·‖x‖²,
//
// and a visit moves them all to their optimum at once: each into [0, 1], or together onto the simplex with the true
// state. Only the most violated few states join at a time, so that rows of weights stay short.
//
// Unless the model is very large, proximal-centre.ts lengthens the steps.
//
// For the sparsemax loss, each example's term of the dual has τ·‖z* − α‖²/2 taken off. That adds τ to every h_k.

import { Parts } from '../../../features/store/parts';
import { Table } from '../../../features/weights/table';
import { Archive } from '../../../numeric/archive';
import { keepLoads } from '../../../numeric/prefetch';
import { Quad, Row } from '../../../numeric/simd';
import { Doubles, Floats, Ints } from '../../../numeric/vector';
import { LinearFeatures } from '../../features/linear';
import { Problem } from '../problem';
import { Solver } from '../solver';
import { MostViolated } from './most-violated';
import { ProximalCentre } from './proximal-centre';
import { Rivals } from './rivals';
import { SiteUpdate } from './site-update';
import { Sparsemax } from './sparsemax';
import { SweepPlan, WINDOW } from './sweep-plan';

/** So many states may join an example's rivals in a visit, and one more for every `RIVALS_PER_ENTERING` that it has. */
const MOST_ENTERING = 16;
const RIVALS_PER_ENTERING = 3;
/** Stands for h_k where a state has no weights. */
const LEAST_CURVATURE = 1e-9;
/** Rivals with more than this have all of the cost, but for rounding. */
const FULL = 1 - 1e-6;
/** A sum of shares near 1 is uncertain by so much. */
const ROUNDING = 2e-7;

export class OneSite extends Solver {
  private readonly rivals: Rivals;
  private readonly plan: SweepPlan;
  /** For each example, the norm of its first true state; that of every state, unless the table is fixed. */
  private readonly norms: Floats = new Floats();
  private readonly rowTotals: Floats = new Floats();
  private readonly table: Table;
  private readonly update: SiteUpdate;
  private readonly sparsemax: Sparsemax;
  private readonly entering: MostViolated = new MostViolated();
  /** In the queue. */
  private position: i32 = 0;
  private readonly sitesAhead: Ints = new Ints();
  private totalGain: f64 = 0;
  /** For the open example: z*, and by rival the violation, 1/h_k and the share to come. */
  private truth: Parts = new Parts();
  private readonly violations: Doubles = new Doubles();
  private readonly rates: Doubles = new Doubles();
  private readonly shares: Doubles = new Doubles();

  constructor(
    problem: Problem,
    private readonly features: LinearFeatures,
    private readonly variance: f32,
    private readonly isExclusive: bool,
    /** τ, which is 0 for the hinge. */
    private readonly smoothing: f32,
    private readonly centre: ProximalCentre | null,
  ) {
    super(problem);
    const store = problem.store;
    const table = store.tables[0];
    this.table = table;
    this.rivals = new Rivals(store.exampleCount);
    this.plan = new SweepPlan(problem);
    this.update = new SiteUpdate(store, table);
    this.sparsemax = new Sparsemax(smoothing);
    this.rowTotals.zeros(table.rowCount);
    for (let example = 0; example < store.exampleCount; example++) {
      this.open(example);
      this.norms.push(this.normOf(example, isExclusive && table.isFixed ? this.trueState : -1));
    }
    features.expectLongLists(table);
  }

  beginSweep(index: i32): bool {
    this.position = 0;
    const hasMore = this.plan.begin(index, this.queue);
    const centre = this.centre;
    if (centre && index == 0) centre.beginPass(this.queue.length);
    if (centre && !hasMore) centre.endPass();
    return hasMore;
  }

  visit(example: i32): void {
    if (this.position % WINDOW == 0) this.fetchAhead();
    this.position++;
    const centre = this.centre;
    if (centre) centre.visit();
    const cost = this.problem.cost(example);
    this.open(example);
    const row = this.score(example);
    if (this.smoothing > 0) this.addSmoothing(row);
    this.toViolations(example, row);
    if (!this.hasGap(example, this.hingeOf(row), row)) return;
    this.admit(example, row);
    const count = this.rivals.length;
    this.rates.resize(count);
    this.shares.resize(count);
    for (let i = 0; i < count; i++) this.rates[i] = 1 / this.curvatureOf(cost, this.rivals[i].norm);
    if (this.isExclusive) this.project(1 / this.curvatureOf(cost, this.norms[example]));
    else for (let i = 0; i < count; i++) this.shares[i] = min(1, this.shareAt(i, 0));
    this.moveShares(example, false);
  }

  beginRebuild(): bool {
    this.features.reset();
    const centre = this.centre;
    if (centre) centre.squares = 0;
    return true;
  }

  rebuild(example: i32): void {
    this.open(example);
    this.shares.length = 0;
    for (let i = 0; i < this.rivals.length; i++) this.shares.push(this.rivals[i].share);
    this.moveShares(example, true);
  }

  beginCertificate(): bool {
    this.totalGain = 0;
    return true;
  }

  assess(example: i32): f64 {
    this.open(example);
    const row = this.toViolations(example, this.score(example));
    const smoothing = this.smoothing;
    const loss =
      smoothing > 0
        ? this.sparsemax.loss(row, this.table.width, this.trueState, this.rivals)
        : this.hingeOf(row);
    const discount = (smoothing * this.squaredDistance()) / 2;
    this.hasGap(example, loss + discount, row);
    if (this.rivals.length == 0) return loss;
    // With no scores, violations are losses.
    Row.fill(row, 0, this.table.width);
    this.totalGain += this.problem.cost(example) * (this.weigh(this.toViolations(example, row)) - discount);
    return loss;
  }

  endCertificate(loss: f64): void {
    super.endCertificate(loss);
    const centre = this.centre;
    if (centre) centre.gap = this.primal - this.dual;
  }

  gain(): f64 {
    return this.totalGain;
  }

  transfer(archive: Archive): void {
    super.transfer(archive);
    this.plan.transfer(archive);
    const centre = this.centre;
    if (centre) centre.transfer(archive);
  }

  transferItem(example: i32, archive: Archive): void {
    this.rivals.transfer(example, archive);
  }

  /** A visit would wait for each of its cache misses in turn. Here those of many visits overlap. */
  private fetchAhead(): void {
    const store = this.problem.store;
    const end = min(this.queue.length, this.position + WINDOW);
    const sites = this.sitesAhead;
    let fetched = 0;
    sites.length = 0;
    for (let i = this.position; i < end; i++) {
      const example = this.queue[i];
      fetched ^= this.rivals.sizeOf(example) ^ store.site(store.firstSite(example)).rowCount;
      fetched ^= store.firstNode(example) ^ store.partCount(example);
      fetched ^= load<i32>(this.norms.at(example)) ^ load<i32>(store.exampleWeights.at(example));
    }
    for (let i = this.position; i < end; i++) {
      const site = store.site(store.firstSite(this.queue[i]));
      const rows = store.namedRows(site);
      fetched ^= load<i32>(rows) ^ load<i32>(rows + Row.bytes(site.rowCount >> 1));
      fetched ^= load<i32>(rows + Row.bytes(site.rowCount));
      sites.push(store.firstSite(this.queue[i]));
    }
    keepLoads(fetched);
    this.features.prefetch(sites);
  }

  private open(example: i32): void {
    this.rivals.open(example);
    this.truth = this.problem.target(example);
  }

  private get trueState(): i32 {
    return Parts.at(this.truth.data, 0).state;
  }

  private score(example: i32): usize {
    const row = this.problem.scores.data;
    this.features.scoreSite(this.problem.store.firstSite(example), row);
    return row;
  }

  /** Adds τ·(z* − α) to the scores, so that violations are the slopes of the smoothed dual. */
  private addSmoothing(row: usize): void {
    for (let i = 0; i < this.rivals.length; i++) {
      const shift = this.smoothing * this.rivals[i].share;
      Row.bump(row, this.rivals[i].state, -shift);
      Row.bump(row, this.trueState, shift);
    }
  }

  /** ‖z* − α‖², where states exclude each other. */
  private squaredDistance(): f64 {
    let taken: f64 = 0;
    let squares: f64 = 0;
    for (let i = 0; i < this.rivals.length; i++) {
      const share = <f64>this.rivals[i].share;
      taken += share;
      squares += share * share;
    }
    return taken * taken + squares;
  }

  /** Turns a row of scores into what getting each state wrong gains, its loss included. */
  private toViolations(example: i32, row: usize): usize {
    const table = this.table;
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

  private hingeOf(row: usize): f64 {
    return this.isExclusive
      ? <f64>Row.max(row, this.table.width)
      : OneSite.sumPositive(row, this.table.width);
  }

  /** Also tells the plan. */
  private hasGap(example: i32, hinge: f64, row: usize): bool {
    const gap = this.problem.cost(example) * (hinge - this.weigh(row));
    this.plan.note(example, gap);
    return gap > 0;
  }

  /** Σ α_k · row_k */
  private weigh(row: usize): f64 {
    let sum: f64 = 0;
    for (let i = 0; i < this.rivals.length; i++)
      sum += <f64>this.rivals[i].share * Row.get(row, this.rivals[i].state);
    return sum;
  }

  /** Fills `violations`, and adds the entering states to the rivals. Spoils the row. */
  private admit(example: i32, row: usize): void {
    const count = this.rivals.length;
    let least: f32 = Infinity;
    let total: f64 = 0;
    this.violations.resize(count);
    for (let i = 0; i < count; i++) {
      const violation = Row.get(row, this.rivals[i].state);
      this.violations[i] = violation;
      least = min(least, violation);
      total += this.rivals[i].share;
      Row.set(row, this.rivals[i].state, -Infinity);
    }
    // A state can only gain its share from one that is violated less.
    const floor: f32 = this.isExclusive && total > FULL ? max<f32>(0, least) : 0;
    if (this.isExclusive) Row.set(row, this.trueState, -Infinity);
    const entering = this.entering.find(
      row,
      this.table.width,
      floor,
      MOST_ENTERING + count / RIVALS_PER_ENTERING,
    );
    for (let i = 0; i < entering.length; i++) {
      const rival = this.rivals.add();
      rival.state = entering[i];
      rival.share = 0;
      rival.norm = this.table.isFixed ? this.normOf(example, rival.state) : this.norms[example];
      this.violations.push(Row.get(row, rival.state));
    }
  }

  /** Of the prior that steps are taken for. */
  private get stepVariance(): f32 {
    const centre = this.centre;
    return centre ? this.variance / (1 + centre.strength) : this.variance;
  }

  private curvatureOf(cost: f64, norm: f32): f64 {
    return max(LEAST_CURVATURE, cost * this.stepVariance * norm + this.smoothing);
  }

  /** A rival's best share if each unit of share has this price. */
  private shareAt(index: i32, price: f64): f64 {
    return max(0, this.rivals[index].share + (this.violations[index] - price) * this.rates[index]);
  }

  /** Finds the price at which the changes of all shares, the true state's too, add up to 0, by Newton's method from below. */
  private project(trueRate: f64): void {
    const count = this.rivals.length;
    const shares = this.shares;
    let taken: f64 = 0;
    for (let i = 0; i < count; i++) {
      taken += this.rivals[i].share;
      shares[i] = 1;
    }
    let trueShare: f64 = 1;
    for (let holders = count + 1, before = i32.MAX_VALUE; holders < before && holders > 0; ) {
      let excess = trueShare > 0 ? 0 : taken - 1;
      let slope = trueShare > 0 ? trueRate : 0;
      for (let i = 0; i < count; i++) {
        excess += shares[i] > 0 ? this.violations[i] * this.rates[i] : -this.rivals[i].share;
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
    for (let i = 0; (total > 1 || trueShare <= 0) && total > 0 && i < count; i++) shares[i] /= total;
  }

  /** Gives the rivals their `shares`, drops those with none, and moves the weights to match. */
  private moveShares(example: i32, isFromZero: bool): void {
    const features = this.features;
    const update = this.update;
    const cost = this.problem.cost(example);
    const signs = this.problem.residual.data;
    const count = this.rivals.length;
    for (let i = 0; i < count; i++) Row.set(signs, this.rivals[i].state, -1);
    for (let i = 0; i < this.truth.count; i++) Row.set(signs, Parts.at(this.truth.data, i).state, 1);
    let total: f64 = 0;
    let taken: f64 = 0;
    let kept = 0;
    let squares: f64 = 0;
    for (let i = 0; i < count; i++) {
      const state = this.rivals[i].state;
      const share = <f32>this.shares[i];
      const mass = cost * (<f64>share - (isFromZero ? 0 : this.rivals[i].share));
      update.set(state, Row.get(signs, state) * <f32>mass);
      squares += mass * (2 * cost * share - mass) * this.rivals[i].norm;
      total += mass;
      taken += share;
      this.rivals[kept].state = state;
      this.rivals[kept].share = share;
      this.rivals[kept].norm = this.rivals[i].norm;
      kept += i32(share > 0);
    }
    this.rivals.truncate(kept);
    this.rivals.save(example);
    const staysFull = taken > FULL && abs(total) < ROUNDING * cost;
    if (this.isExclusive && !staysFull) update.set(this.trueState, <f32>total);
    if (this.isExclusive) squares += total * (2 * cost * taken - total) * this.norms[example];
    const centre = this.centre;
    if (centre) centre.squares += squares * this.variance * this.variance;
    const site = this.problem.store.firstSite(example);
    update.addTo(features.weights, site, this.stepVariance);
    if (!features.prior.isIdentity) update.addTo(features.eta, site, 1);
    update.clear();
  }

  /** ‖x‖² over the attributes that have a weight for `state`, or over all if that is −1. One may be listed twice. */
  private normOf(example: i32, state: i32): f32 {
    const store = this.problem.store;
    const table = store.open(store.firstSite(example));
    if (state < 0 && OneSite.rise(store.rows, store.count))
      return <f32>OneSite.squares(store.values, store.count);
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

  /** Whether each row is above the one before, as those of a vector are. */
  private static rise(rows: usize, count: i32): bool {
    let i = 1;
    while (i < count && load<i32>(rows + Row.bytes(i - 1)) < load<i32>(rows + Row.bytes(i))) i++;
    return i >= count;
  }

  private static squares(values: usize, count: i32): f64 {
    const whole = count & ~3;
    const rest = Quad.keepFirst(v128.load(values + Row.bytes(whole)), count - whole);
    return Row.dot(values, values, whole) + Quad.wideSum(Quad.wideProduct(rest, rest));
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
