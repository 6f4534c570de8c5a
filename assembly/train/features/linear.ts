import { TableScorer } from '../../features/scoring/table-scorer';
import { Part, Parts } from '../../features/store/parts';
import { Store } from '../../features/store/store';
import { Table } from '../../features/weights/table';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Direction } from '../priors/direction';
import { NonNegativePrior } from '../priors/non-negative';
import { Prior } from '../priors/prior';
import { ColumnSum } from './column-sum';
import { Features } from './features';
import { RowAdder } from './row-adder';
import { RowSum } from './row-sum';

/** A site with no more weights than this is scored whole, though only one of its parts is asked for. */
const FEW_WEIGHTS = 1024;
/** Sites that share attributes raise the curvature of a step by about this factor, in text. */
const USUAL_OVERLAP = 1.5;
/** A factor that is measured below this may be rounding. */
const LEAST_OVERLAP = 0.25;

/** Features with one stored weight for each attribute and state. They alone offer flat vectors. */
export class LinearFeatures extends Features {
  readonly direction: Direction;
  /** w, and η, which is the same vector if the prior maps it to itself. */
  readonly weights: Floats;
  readonly eta: Floats;
  /** Where η starts, if not at zero. That tilts R by −origin·w, which moves a Gaussian's mean. */
  origin: Floats | null = null;
  /** Those of a `Preconditioner`, by table and row, for the steps of `addsRows`. */
  readonly rates: Floats[] = [];
  protected readonly columnSum: ColumnSum;
  private readonly rowSum: RowSum;
  private readonly scorer: TableScorer;

  readonly prior: Prior;

  constructor(
    readonly store: Store,
    unbounded: Prior,
  ) {
    super();
    const prior = LinearFeatures.bound(store, unbounded);
    const weights = store.weights.values;
    const direction = new Direction();
    this.direction = direction;
    this.columnSum = new ColumnSum(direction);
    this.rowSum = new RowSum(direction);
    this.prior = prior;
    this.weights = weights;
    this.scorer = new TableScorer(store);
    this.eta = prior.isIdentity ? weights : store.weights.newVector();
    this.isQuadratic = prior.isQuadratic;
  }

  /** Gives the non-negative tables one range of slots, and returns the prior with that range bounded. */
  private static bound(store: Store, prior: Prior): Prior {
    const start = store.weights.size;
    for (let i = 0; i < store.tables.length; i++) {
      const table = store.tables[i];
      if (!table.isNonNegative) continue;
      table.keepsLists = false;
      for (let row = 0; row < table.rowCount; row++)
        if (table.handles[row] == 0) table.resizeRow(row, table.width);
    }
    const end = store.weights.size;
    return end == start
      ? prior
      : new NonNegativePrior(prior, store.weights.values, Row.bytes(start), Row.bytes(end));
  }

  activate(weights: Floats): void {
    this.store.weights.active = weights;
  }

  get active(): Floats {
    return this.store.weights.active;
  }

  prefetch(sites: Ints): void {
    this.scorer.prefetch(sites);
  }

  scoreSite(site: i32, scores: usize): void {
    this.scorer.scoreSite(site, scores);
  }

  scoreSites(start: i32, end: i32, scores: usize): void {
    if (this.store.source) this.scorer.scoreSites(start, end, scores);
    else super.scoreSites(start, end, scores);
  }

  scorePart(site: i32, state: i32, scores: usize): bool {
    const store = this.store;
    if (store.source && this.scorer.scoreQuad(site, scores)) return true;
    if (this.isScoredWhole(site)) return super.scorePart(site, state, scores);
    const table = store.open(site);
    let score: f32 = 0;
    // A weight with no slot reads slot 0, which holds zero.
    for (let i = 0; i < store.count; i++)
      score += store.value(i) * this.active[max(0, table.find(store.row(i), state))];
    Row.set(scores, store.site(site).offset + state, score);
    return false;
  }

  scoresInPlace(site: i32): usize {
    const store = this.store;
    const table = store.open(site);
    const handle = store.count == 1 && store.value(0) == 1 ? table.handles[store.row(0)] : 0;
    return handle > 0 ? this.active.at(handle) : 0;
  }

  @inline
  private isScoredWhole(index: i32): bool {
    const site = this.store.site(index);
    const table = this.store.tables[site.table];
    return table.isNarrow || <i64>(site.rowCount + table.denseWidth) * table.width <= FEW_WEIGHTS;
  }

  aim(change: Parts): void {
    const store = this.store;
    const columnSum = this.columnSum;
    // A list moves as it grows, which voids the slots noted before. The second time, nothing grows.
    for (let moves = -1; moves != store.weights.moveCount; ) {
      moves = store.weights.moveCount;
      columnSum.begin();
      for (let p = 0; p < change.count; p++) {
        const part = Parts.at(change.data, p);
        const table = store.open(part.site);
        if (!table.isOneQuad) {
          columnSum.add(table, store.rows, store.values, store.count, part.state, part.amount);
          continue;
        }
        let amounts = ColumnSum.inLane(part.amount, part.state);
        for (; p + 1 < change.count && Parts.at(change.data, p + 1).site == part.site; p++) {
          const next = Parts.at(change.data, p + 1);
          amounts = f32x4.add(amounts, ColumnSum.inLane(next.amount, next.state));
        }
        columnSum.addQuad(table, store.rows, store.values, store.count, amounts);
      }
    }
    columnSum.end();
  }

  /** Needs `flatten` first. */
  aimDense(example: i32, change: usize): void {
    const store = this.store;
    const first = store.firstSite(example);
    const end = store.firstSite(example + 1);
    let runs: i64 = 0;
    let slots: i64 = 0;
    for (let index = first; index < end; index++) {
      const site = store.site(index);
      const table = store.tables[site.table];
      runs += site.rowCount + table.denseWidth;
      slots += <i64>(site.rowCount + table.denseWidth) * 2 * table.width;
    }
    const quads = <i32>min<i64>(slots, this.weights.length) >> 2;
    this.rowSum.begin(<i32>min<i64>(runs, quads), quads);
    for (let site = first; site < end; site++)
      this.rowSum.add(store, site, change + Row.bytes(store.site(site).offset));
  }

  stepDense(example: i32, change: usize, t: f64): void {
    if (this.addsRows) RowAdder.add(this.store, this.rates, example, change, <f32>t, this.weights.data);
    else super.stepDense(example, change, t);
  }

  /**
   * Listing the direction would cost more than the step. So this guesses t and steps at once. Attributes that sites
   * share then meet each other's terms in the rows, which tells the curvature, and a poor guess is put right.
   */
  ascendDense(example: i32, change: usize, slope: f64, gain: f64, limit: f64): f64 {
    if (!this.addsRows) return super.ascendDense(example, change, slope, gain, limit);
    if (!(gain > slope)) return 0;
    const separate = RowAdder.separateNorm(this.store, this.rates, example, change);
    const guess = min(limit, (gain - slope) / (USUAL_OVERLAP * separate));
    const met = RowAdder.add(this.store, this.rates, example, change, <f32>guess, this.weights.data) - slope;
    const t = min(limit, (gain - slope) / max(separate + (2 * met) / guess, LEAST_OVERLAP * separate));
    if (!(guess > t || guess < t / 2)) return guess;
    this.stepDense(example, change, t - guess);
    return t;
  }

  /** Whether a step is no more than adding to the rows of the sites' attributes. */
  get addsRows(): bool {
    return this.prior.isIdentity;
  }

  measure(t: f64): void {
    this.prior.measure(this.direction, this.eta.data, <f32>t);
    this.slope = this.prior.slope;
    this.curvature = this.prior.curvature;
  }

  maxStep(): f64 {
    return this.prior.maxStep(this.direction, this.eta.data);
  }

  step(t: f64): void {
    if (this.prior.isIdentity) this.direction.addTo(this.weights.data, <f32>t);
    else this.prior.step(this.direction, this.eta.data, this.weights.data, <f32>t);
  }

  reset(): void {
    this.resetEta();
    this.refresh();
  }

  resetEta(): void {
    const origin = this.origin;
    if (origin) this.eta.copy(origin);
    else this.eta.zeros(this.eta.length);
  }

  /** Sets every weight from η. */
  refresh(): void {
    if (!this.prior.isIdentity) this.prior.weightsOf(this.eta, this.weights);
  }

  penalty(): f64 {
    const penalty = this.prior.penalty(this.active);
    const origin = this.origin;
    if (!origin) return penalty;
    return penalty - Row.dot(origin.data, this.active.data, origin.length) + this.prior.conjugate(origin);
  }

  conjugate(): f64 {
    const origin = this.origin;
    return this.prior.conjugate(this.eta) - (origin ? this.prior.conjugate(origin) : 0);
  }

  /** The largest multiple of η that lies in the domain of R*. */
  shareInDomain(): f64 {
    if (this.isQuadratic) return Infinity;
    this.direction.copyOf(this.eta);
    const zeros = new Floats();
    const share = this.prior.maxStep(this.direction, zeros.zeros(this.eta.length));
    zeros.free();
    return share;
  }

  /** Gives a slot to each weight that the part uses. */
  reserve(part: Part): void {
    const store = this.store;
    const table = store.open(part.site);
    for (let i = 0, count = store.count; i < count; i++) {
      if (table.handles[store.row(i)] <= 0) table.reserve(store.row(i), part.state);
    }
  }

  /** How many slots the rows that the examples use would take, were they all dense. */
  denseSlots(): i64 {
    let slots: i64 = 0;
    for (let i = 0; i < this.store.tables.length; i++) {
      const table = this.store.tables[i];
      if (!table.isFixed) slots += <i64>table.usedRows * table.width;
    }
    return slots;
  }

  /** Sets aside what the rows will take at the least, so that a job too large is refused before it starts. */
  expectRows(): void {
    let slots: i64 = 0;
    for (let i = 0; i < this.store.tables.length; i++) {
      const table = this.store.tables[i];
      if (!table.isFixed) slots += <i64>table.usedRows * (table.isNarrow ? table.width : 4);
    }
    this.store.weights.expect(slots);
  }

  /** For a solver that may fill much of a wide table, and walks its lists rather than searching them. */
  expectLongLists(table: Table): void {
    table.allowLongLists(table.usedRows);
    // The lists that a row has outgrown take at most half as much again.
    this.store.weights.ceiling = this.weights.length + (3 * this.denseSlots()) / 2;
  }

  /**
   * Gives every weight its slot for good, and returns the length of a flat vector. It first checks that there is
   * also room for the solver's own `copies` of that vector and further `bytes`.
   */
  flatten(copies: i32 = 0, bytes: i64 = 0): i32 {
    const store = this.store;
    store.weights.require(this.denseSlots(), copies, bytes);
    store.weights.expect(this.denseSlots());
    for (let site = 0; site < store.siteCount; site++) {
      const table = store.open(site);
      if (!table.isFixed) this.makeDense(table);
    }
    for (let i = 0; i < store.tables.length; i++) store.tables[i].isFixed = true;
    return this.weights.length;
  }

  private makeDense(table: Table): void {
    const store = this.store;
    for (let i = 0; i < store.count; i++) {
      if (table.handles[store.row(i)] <= 0) table.resizeRow(store.row(i), table.width);
    }
  }
}
