// A dual step on one example moves the weights of common attributes, which upsets all other examples, and those soon
// undo it. So steps must be short, and the iterate is noisy. The method of multipliers mends both, row by row:
//
//     w = c + r·(η − c),
//
// where a row's rate r falls with the root of its attribute's count, and the centre c is a running mean of w. A step
// then has the curvature Σ r·x², which is mostly that of the rare attributes. Any α still bounds the problem from
// below, and where c = w, w = η. The centre has less noise than w, so it is the model.

import { Archive } from '../../numeric/archive';
import { Quad } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { LinearFeatures } from '../features/linear';
import { DampedRows } from './damped-rows';
import { Problem } from './problem';
import { countRows, meanSquaredNorm } from './row-counts';

/** A rate is the upper half of an f32, so that it fits beside a short number. */
export const RATE_BITS = ~0xffff;
/** r = scale / √count, and this is the first scale. */
const FIRST_SCALE = 0.7;
/** A row with a higher rate would gain too little to pay for its centre, so it gets 1. */
const HIGHEST_RATE: f32 = 0.8;
/** The rounding of w counts 1/r times in η. */
const LOWEST_RATE: f32 = 0.001;
/** The centre moves so often in a sweep, and this share of the way to w. */
const MOVES = 2;
const SHARE: f32 = 0.6;
/** The lag ½‖η − c‖² is a term of the gap. Above this share of it, the centre is too slow, and the rates double. */
const MOST_LAG = 0.3;
/** Below this share, they halve if the dual variables have outgrown the steps, as they do at a large C. */
const LEAST_LAG = 0.1;
/** If the dual then falls by this share of its best, steps overshoot. The rates double, and never go lower again. */
const MOST_FALL = 0.01;
/** The cost·‖x‖² from which dual variables grow no more with the cost, unless classes overlap. */
const HINGE_SATURATION = 2.0;
const LOG_SATURATION = 20.0;

/** For features that `addsRows`. It keeps their `rates`. From a certificate to the next step, their weights are the model. */
export class Preconditioner {
  /** A row's copy is c, or w while the store has the model. It is listed once its rate has been below 1. */
  private readonly rows: DampedRows;
  private hasModel: bool = false;
  private readonly norm: f64;
  private readonly saturation: f64;
  private counts: Floats[] = [];
  /** Of this pass, of the next, and the least so far. */
  private scale: f64 = FIRST_SCALE;
  private nextScale: f64 = FIRST_SCALE;
  private leastScale: f64 = Infinity;
  private scaleFloor: f64 = 0;
  private bestDual: f64 = 0;
  /** At the last `showModel`: ½‖η‖² − ½‖c‖², and the lag. */
  excess: f64 = 0;
  private lag: f64 = 0;

  constructor(
    private readonly problem: Problem,
    private readonly features: LinearFeatures,
  ) {
    this.rows = new DampedRows(problem.store);
    this.norm = meanSquaredNorm(problem.store);
    this.saturation = problem.isLog ? LOG_SATURATION : HINGE_SATURATION;
  }

  /** The address of a table's rates. */
  ratesOf(table: i32): usize {
    return this.features.rates[table].data;
  }

  /** Gives the store w. True if the rates have changed. */
  beginSteps(): bool {
    this.hold(false);
    if (this.scale == this.nextScale) return false;
    // η stays as it is.
    for (let i = 0; i < this.rows.count; i++) {
      const rate = this.open(i);
      const count = this.counts[this.rows.table][this.rows.row];
      this.stretch(0, Preconditioner.rateOf(count, this.nextScale) / rate);
    }
    this.scale = this.nextScale;
    this.setRates();
    return true;
  }

  /** Call after each visit of a sweep of `count`, with how many are left. */
  @inline
  visited(left: i32, count: i32): void {
    if (left % ((count + MOVES - 1) / MOVES) == 0) this.moveCentre();
  }

  /** Puts η back where training began. The centre goes there too, unless it `stays`. */
  reset(stays: bool): void {
    this.hold(false);
    this.features.reset();
    for (let i = 0; i < this.rows.count; i++) {
      const rate = this.open(i);
      if (stays) this.stretch(0, rate);
      else this.stretch(1, 1);
    }
  }

  /** Gives the store the model, and works out `excess`. */
  showModel(): void {
    this.hold(true);
    const rows = this.rows;
    let cross = f64x2.splat(0);
    let squares = cross;
    for (let i = 0; i < rows.count; i++) {
      const factor = f32x4.splat(1 / this.open(i));
      for (let at: usize = 0; at < rows.bytes; at += 16) {
        const centre = v128.load(rows.weights + at);
        const lead = f32x4.mul(factor, f32x4.sub(v128.load(rows.copy + at), centre));
        cross = f64x2.add(cross, Quad.wideProduct(lead, centre));
        squares = f64x2.add(squares, Quad.wideProduct(lead, lead));
      }
    }
    this.lag = Quad.wideSum(squares) / 2;
    this.excess = Quad.wideSum(cross) + this.lag;
  }

  /**
   * Balances the terms of a certificate's gap. `size` is the root mean square of the dual variables that are not 0, for
   * an example of weight 1, if the solver knows it.
   */
  balance(primal: f64, dual: f64, size: f64 = 0): void {
    const gap = primal - dual;
    const hasOutgrown = this.scale * size * this.norm > FIRST_SCALE * this.saturation;
    this.bestDual = max(this.bestDual, dual);
    if (this.scale < FIRST_SCALE && dual < (1 - MOST_FALL) * this.bestDual)
      this.nextScale = this.scaleFloor = 2 * this.scale;
    else if (this.lag > MOST_LAG * abs(gap)) this.nextScale = 2 * this.scale;
    else if (this.lag < LEAST_LAG * gap && hasOutgrown && this.scale > this.scaleFloor)
      this.nextScale = this.scale / 2;
  }

  transfer(archive: Archive): void {
    this.scale = archive.double(this.scale);
    this.nextScale = archive.double(this.nextScale);
    this.leastScale = archive.double(this.leastScale);
    this.scaleFloor = archive.double(this.scaleFloor);
    this.bestDual = archive.double(this.bestDual);
    this.hasModel = archive.flag(this.hasModel);
    this.rows.transfer(archive);
  }

  private static rateOf(count: f32, scale: f64): f32 {
    const rate = max(LOWEST_RATE, <f32>scale / sqrt(count));
    return rate < HIGHEST_RATE ? reinterpret<f32>(reinterpret<i32>(rate) & RATE_BITS) : 1;
  }

  private setRates(): void {
    const allRates = this.features.rates;
    for (let table = 0; table < this.counts.length; table++) {
      const counts = this.counts[table];
      if (table == allRates.length) allRates.push(new Floats());
      const rates = allRates[table];
      rates.resize(counts.length);
      for (let row = 0; row < counts.length; row++) {
        rates[row] = Preconditioner.rateOf(counts[row], this.scale);
        if (rates[row] < 1 && Preconditioner.rateOf(counts[row], this.leastScale) == 1)
          this.rows.add(table, row);
      }
    }
    this.leastScale = min(this.leastScale, this.scale);
  }

  private hold(model: bool): void {
    // True outputs may be guesses, which are not there when the solver is made.
    if (this.counts.length == 0) {
      this.counts = countRows(this.problem, this.norm, this.saturation);
      this.setRates();
    }
    const rows = this.rows;
    for (let i = 0; model != this.hasModel && i < rows.count; i++) {
      rows.open(i);
      for (let at: usize = 0; at < rows.bytes; at += 16) {
        const weight = v128.load(rows.weights + at);
        v128.store(rows.weights + at, v128.load(rows.copy + at));
        v128.store(rows.copy + at, weight);
      }
    }
    this.hasModel = model;
  }

  private moveCentre(): void {
    for (let i = 0; i < this.rows.count; i++) this.stretch(SHARE, 1 + SHARE * (1 - this.open(i)));
  }

  /** Opens a listed row, and returns its rate. */
  private open(index: i32): f32 {
    this.rows.open(index);
    return this.features.rates[this.rows.table][this.rows.row];
  }

  /** On the open row, c and w each move to c plus a multiple of w − c. */
  private stretch(ofCentre: f32, ofWeights: f32): void {
    const weights = this.rows.weights;
    const centres = this.rows.copy;
    for (let at: usize = 0, end = this.rows.bytes; at < end; at += 16) {
      const centre = v128.load(centres + at);
      const lead = f32x4.sub(v128.load(weights + at), centre);
      v128.store(centres + at, Quad.addProduct(centre, f32x4.splat(ofCentre), lead));
      v128.store(weights + at, Quad.addProduct(centre, f32x4.splat(ofWeights), lead));
    }
  }
}
