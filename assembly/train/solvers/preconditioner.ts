// A dual step on one example moves the weights of common attributes, which upsets all other examples, and those soon
// undo it. So steps must be short, and the iterate is noisy. The method of multipliers mends both, row by row:
//
//     w = c + r·(η − c),
//
// where a row's rate r falls with the root of its attribute's count, and the centre c is a running mean of w. A step
// then has the curvature Σ r·x², which is mostly that of the rare attributes. Any α still bounds the problem from
// below, and where c = w, w = η. The centre has less noise than w, so it is the model.

import { Store } from '../../features/store/store';
import { firstSlotOf, slotsOf } from '../../features/weights/list-row';
import { Archive } from '../../numeric/archive';
import { Quad, Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Problem } from './problem';
import { countRows, meanSquaredNorm } from './row-counts';

/** A rate is the upper half of an f32, so that it fits beside a short number. */
export const RATE_BITS = ~0xffff;
/** A row with a higher rate would gain too little to pay for its centre, so it gets 1. */
const HIGHEST_RATE: f32 = 0.8;
/** The rounding of w counts 1/r times in η. */
const LOWEST_RATE: f32 = 0.001;
/** The centre moves so often in a sweep, and this share of the way to w. */
const MOVES = 2;
const SHARE: f32 = 0.6;
/** At first r = FIRST_SCALE / √count. */
const FIRST_SCALE = 0.7;
/** The lag ½‖η − c‖² is a term of the gap. Above the first share of it, the centre is too slow, and the rates double. */
const MOST_LAG = 0.3;
/** Below the second, they halve if the dual variables have outgrown the steps, as they do at a large C. */
const LEAST_LAG = 0.1;

/** For features with w = η. Between passes, the store's weights are the model. */
export class Preconditioner {
  private readonly store: Store;
  private readonly norm: f64;
  /** By table and row. */
  private counts: Floats[] = [];
  private readonly rates: Floats[] = [];
  /** The table and the row of each whose rate is below 1. */
  private readonly damped: Ints = new Ints();
  /** On those rows: c, or w while the store has the model. */
  private readonly other: Floats;
  private hasModel: bool = true;
  /** Of this pass and of the next. */
  private scale: f64 = FIRST_SCALE;
  private nextScale: f64 = FIRST_SCALE;
  /** At the last `showModel`: ½‖η‖² − ½‖c‖², and the lag. */
  excess: f64 = 0;
  private lag: f64 = 0;

  /** `saturation` is that of `countRows`. */
  constructor(
    private readonly problem: Problem,
    private readonly saturation: f64,
  ) {
    this.store = problem.store;
    this.norm = meanSquaredNorm(problem.store);
    this.other = problem.store.weights.newVector();
    this.restart();
  }

  /** The address of a table's rates. */
  ratesOf(table: i32): usize {
    return this.rates[table].data;
  }

  /** Centres on the store's weights, which must be η. */
  restart(): void {
    this.other.copy(this.store.weights.values);
  }

  /** Gives the store w. True if the rates have changed. */
  beginSteps(): bool {
    this.hold(false);
    if (this.scale == this.nextScale) return false;
    this.scale = this.nextScale;
    this.setRates(true);
    return true;
  }

  /** For when the store's w has been reset to an η: makes it that η's w. */
  dampEta(): void {
    const damped = this.damped;
    for (let i = 0; i < damped.length; i += 2)
      this.stretch(damped[i], damped[i + 1], 0, this.rates[damped[i]][damped[i + 1]]);
  }

  /** Call after each visit of a sweep of `count`, with how many are left. */
  @inline
  visited(left: i32, count: i32): void {
    if (left % ((count + MOVES - 1) / MOVES) == 0) this.moveCentre();
  }

  /** Gives the store the model, and works out `excess`. */
  showModel(): void {
    this.hold(true);
    const damped = this.damped;
    let cross = f64x2.splat(0);
    let squares = cross;
    for (let i = 0; i < damped.length; i += 2) {
      const factor = f32x4.splat(1 / this.rates[damped[i]][damped[i + 1]]);
      for (let at = this.startOf(i), end = at + this.bytesOf(i); at < end; at += 16) {
        const centre = v128.load(this.store.weights.values.data + at);
        const lead = f32x4.mul(factor, f32x4.sub(v128.load(this.other.data + at), centre));
        cross = f64x2.add(cross, Quad.wideProduct(lead, centre));
        squares = f64x2.add(squares, Quad.wideProduct(lead, lead));
      }
    }
    this.lag = Quad.wideSum(squares) / 2;
    this.excess = Quad.wideSum(cross) + this.lag;
  }

  /**
   * Balances the two terms of a certificate's gap, which is its primal less its dual. `size` is the root mean square of
   * the dual variables that are not 0, for an example of weight 1.
   */
  balance(gap: f64, size: f64): void {
    const hasOutgrown = this.scale * size * this.norm > FIRST_SCALE * this.saturation;
    if (this.lag > MOST_LAG * gap) this.nextScale = 2 * this.scale;
    else if (this.lag < LEAST_LAG * gap && hasOutgrown) this.nextScale = this.scale / 2;
  }

  /** After a certificate. The centre travels with the other vectors over the slots. */
  transfer(archive: Archive): void {
    this.scale = archive.double(this.scale);
    this.nextScale = archive.double(this.nextScale);
  }

  private hold(model: bool): void {
    if (this.counts.length == 0) {
      this.counts = countRows(this.problem, this.norm, this.saturation);
      this.setRates(false);
    }
    if (this.hasModel == model) return;
    this.hasModel = model;
    const weights = this.store.weights.values.data;
    for (let i = 0; i < this.damped.length; i += 2) {
      for (let at = this.startOf(i), end = at + this.bytesOf(i); at < end; at += 16) {
        const weight = v128.load(weights + at);
        v128.store(weights + at, v128.load(this.other.data + at));
        v128.store(this.other.data + at, weight);
      }
    }
  }

  /** If they `replace` others, η stays as it is. */
  private setRates(replace: bool): void {
    this.damped.length = 0;
    for (let index = 0; index < this.counts.length; index++) {
      const table = this.store.tables[index];
      const counts = this.counts[index];
      if (!replace) this.rates.push(new Floats());
      const rates = this.rates[index];
      rates.resize(counts.length);
      for (let row = 0; row < counts.length; row++) {
        const exact = max(LOWEST_RATE, <f32>this.scale / sqrt(counts[row]));
        const rate = exact < HIGHEST_RATE ? reinterpret<f32>(reinterpret<i32>(exact) & RATE_BITS) : <f32>1;
        if (replace && rates[row] == 1 && rate < 1) this.centreOnWeights(index, row);
        else if (replace && rates[row] != rate) this.stretch(index, row, 0, rate / rates[row]);
        rates[row] = rate;
        if (rate == 1) continue;
        this.damped.push(index);
        this.damped.push(row);
        // Side by side, the common rows stay in the cache.
        if (table.isNarrow && !table.isFixed) table.reserve(row, 0);
      }
    }
  }

  private centreOnWeights(index: i32, row: i32): void {
    const table = this.store.tables[index];
    const first = firstSlotOf(table, row);
    memory.copy(this.other.at(first), this.store.weights.values.at(first), Row.bytes(slotsOf(table, row)));
  }

  private moveCentre(): void {
    const damped = this.damped;
    for (let i = 0; i < damped.length; i += 2)
      this.stretch(damped[i], damped[i + 1], SHARE, 1 + SHARE * (1 - this.rates[damped[i]][damped[i + 1]]));
  }

  /** On one row, c and w each move to c plus a multiple of w − c. */
  @inline
  private stretch(index: i32, row: i32, ofCentre: f32, ofWeights: f32): void {
    const table = this.store.tables[index];
    const first = firstSlotOf(table, row);
    const weights = this.store.weights.values.at(first);
    const centres = this.other.at(first);
    for (let at: usize = 0, end = Row.bytes(slotsOf(table, row)); at < end; at += 16) {
      const centre = v128.load(centres + at);
      const lead = f32x4.sub(v128.load(weights + at), centre);
      v128.store(centres + at, Quad.addProduct(centre, f32x4.splat(ofCentre), lead));
      v128.store(weights + at, Quad.addProduct(centre, f32x4.splat(ofWeights), lead));
    }
  }

  /** In bytes, of the row at an index of `damped`. */
  private startOf(i: i32): usize {
    return Row.bytes(firstSlotOf(this.store.tables[this.damped[i]], this.damped[i + 1]));
  }

  private bytesOf(i: i32): usize {
    return Row.bytes(slotsOf(this.store.tables[this.damped[i]], this.damped[i + 1]));
  }
}
