// A factor's step of ADMM by an active set, which needs only its argmax. With M the 0/1 columns of the active
// configurations and b their scores, the weights solve η·G·w = b − τ and Σw = 1. G = MᵀM + 1 is positive definite
// while the columns are affinely independent, and its Cholesky factor L is kept up as columns come and go.

import { floatCount } from '../../numeric/memory';
import { Doubles, Ints } from '../../numeric/vector';
import { Factor, sumAt } from './factor';

/** The next iteration carries on where this many new configurations were not enough. */
const MAX_PIVOTS = 10;
/** A gain below this share of the numbers involved is rounding error. */
const PRECISION: f64 = 1e-9;
/** A column whose squared distance from the others is less depends on them. */
const DEPENDENT: f64 = 1e-8;

const found = new Ints();
const slopes = new Doubles();
const column = new Doubles();
const ones = new Doubles();

/** Where a row of the lower triangle L starts. */
function rowStart(row: i32): i32 {
  return (row * (row + 1)) >> 1;
}

/**
 * A factor that is known by its argmax alone. Make each once and add it to one problem after another. After solving,
 * its distribution is `count` configurations: number c has the weight `weights[c]`, the own score `ownScores[c]`, and
 * the entries of `onLinks` from `starts[c]` up to `starts[c + 1]`. The weights are 0 or more and sum to 1.
 */
export abstract class ArgmaxFactor extends Factor {
  readonly weights: Doubles = new Doubles();
  readonly ownScores: Doubles = new Doubles();
  readonly starts: Ints = new Ints();
  readonly onLinks: Ints = new Ints();
  private readonly triangle: Doubles = new Doubles();

  /**
   * Finds the configuration with the highest own score plus `scores`, a finite f64 for each link, summed over its links
   * that are on. Pushes those links onto the empty `onLinks`, each once and in any order, and returns the own score
   * alone. There must be a configuration. The bound is only as exact as this is.
   */
  abstract argmax(scores: usize, onLinks: Ints): f64;

  get count(): i32 {
    return this.weights.length;
  }

  reset(): void {
    this.weights.length = this.ownScores.length = this.onLinks.length = this.triangle.length = 0;
    this.starts.zeros(1);
  }

  best(scores: usize): f64 {
    found.length = 0;
    const own = this.argmax(scores, found);
    return own + sumAt(scores, found, 0, found.length);
  }

  expectedScore(): f64 {
    let sum: f64 = 0;
    for (let c = 0; c < this.count; c++) sum += this.weights[c] * this.ownScores[c];
    return sum;
  }

  solve(linear: usize, penalty: f64, marginals: usize): void {
    const size = this.size;
    slopes.resize(size);
    if (this.count == 0) {
      found.length = 0;
      this.enter(this.argmax(linear, found), 1);
    }
    for (let pivots = 0; ; pivots++) {
      this.solveActiveSet(linear, penalty);
      memory.fill(marginals, 0, (<usize>size) << 3);
      for (let c = 0; c < this.count; c++) {
        for (let i = this.starts[c]; i < this.starts[c + 1]; i++) {
          const marginal = marginals + ((<usize>this.onLinks[i]) << 3);
          store<f64>(marginal, load<f64>(marginal) + this.weights[c]);
        }
      }
      if (pivots == MAX_PIVOTS) return;
      for (let at: usize = 0; at < (<usize>size) << 3; at += 8)
        store<f64>(slopes.data + at, load<f64>(linear + at) - penalty * load<f64>(marginals + at));
      const active = this.total(0, slopes.data);
      found.length = 0;
      const own = this.argmax(slopes.data, found);
      const top = own + sumAt(slopes.data, found, 0, found.length);
      if (top - active <= PRECISION * (penalty + abs(top))) return;
      this.enter(own, 0);
    }
  }

  private total(c: i32, scores: usize): f64 {
    return this.ownScores[c] + sumAt(scores, this.onLinks, this.starts[c], this.starts[c + 1]);
  }

  /** Finds the best weights for the active configurations, dropping those that reach 0. */
  private solveActiveSet(linear: usize, penalty: f64): void {
    const weights = this.weights;
    while (this.count > 1) {
      const count = this.count;
      const base = this.total(0, linear);
      column.resize(count);
      ones.resize(count);
      for (let c = 0; c < count; c++) {
        column[c] = (this.total(c, linear) - base) / penalty;
        ones[c] = 1;
      }
      this.forward(column);
      this.forward(ones);
      let product: f64 = -1;
      let square: f64 = 0;
      for (let c = 0; c < count; c++) {
        product += ones[c] * column[c];
        square += ones[c] * ones[c];
      }
      for (let c = 0; c < count; c++) column[c] -= (product / square) * ones[c];
      this.backward(column);
      for (let c = 0; c < count; c++) column[c] = weights[c] - column[c];
      if (this.stepToBoundary(1) == 1) return;
    }
    weights[0] = 1;
  }

  /** Takes `column` times a step of up to `longest` off the weights, drops the one that stops it, and returns the step. */
  private stepToBoundary(longest: f64): f64 {
    const weights = this.weights;
    let step = longest;
    let blocking = -1;
    for (let c = 0; c < this.count; c++) {
      if (column[c] <= 1e-11 || weights[c] >= step * column[c]) continue;
      step = weights[c] / column[c];
      blocking = c;
    }
    for (let c = 0; c < this.count; c++) weights[c] = max(0, weights[c] - step * column[c]);
    if (blocking >= 0) this.remove(blocking);
    return step;
  }

  /** Makes `found` active. If it depends on the others, it takes weight from them until one drops out. */
  private enter(ownScore: f64, weight: f64): void {
    const isOn = slopes;
    isOn.zeros(this.size);
    for (let i = 0; i < found.length; i++) isOn[found[i]] = 1;
    let distance: f64 = 0;
    while (distance < DEPENDENT) {
      column.resize(this.count);
      for (let c = 0; c < this.count; c++)
        column[c] = 1 + sumAt(isOn.data, this.onLinks, this.starts[c], this.starts[c + 1]);
      this.forward(column);
      distance = 1 + found.length;
      for (let c = 0; c < this.count; c++) distance -= column[c] * column[c];
      if (distance >= DEPENDENT) break;
      this.backward(column);
      weight += this.stepToBoundary(Infinity);
    }
    // The triangle's indices must fit an i32.
    floatCount(<i64>this.count * this.count);
    this.triangle.append(column.data, this.count);
    this.triangle.push(Math.sqrt(distance));
    this.onLinks.append(found.data, found.length);
    this.starts.push(this.onLinks.length);
    this.ownScores.push(ownScore);
    this.weights.push(weight);
  }

  /** Without its row, L has one entry too many in each later row. Givens rotations clear them. */
  private remove(gone: i32): void {
    const triangle = this.triangle;
    const starts = this.starts;
    const count = this.count - 1;
    const length = starts[gone + 1] - starts[gone];
    const onLinks = this.onLinks;
    onLinks.length -= length;
    for (let i = starts[gone]; i < onLinks.length; i++) onLinks[i] = onLinks[i + length];
    for (let c = gone; c < count; c++) {
      const diagonal = rowStart(c + 1) + c;
      const norm = Math.sqrt(
        triangle[diagonal] * triangle[diagonal] + triangle[diagonal + 1] * triangle[diagonal + 1],
      );
      const cosine = triangle[diagonal] / norm;
      const sine = triangle[diagonal + 1] / norm;
      for (let row = c + 1; row <= count; row++) {
        const at = rowStart(row) + c;
        const left = triangle[at];
        triangle[at] = cosine * left + sine * triangle[at + 1];
        triangle[at + 1] = cosine * triangle[at + 1] - sine * left;
      }
      for (let i = 0; i <= c; i++) triangle[rowStart(c) + i] = triangle[rowStart(c + 1) + i];
      this.weights[c] = this.weights[c + 1];
      this.ownScores[c] = this.ownScores[c + 1];
      starts[c + 1] = starts[c + 2] - length;
    }
    this.weights.length = this.ownScores.length = count;
    starts.length = count + 1;
    triangle.length = rowStart(count);
  }

  /** vector = L⁻¹·vector */
  private forward(vector: Doubles): void {
    const triangle = this.triangle;
    for (let row = 0, at = 0; row < vector.length; row++) {
      let rest = vector[row];
      for (let i = 0; i < row; i++) rest -= triangle[at++] * vector[i];
      vector[row] = rest / triangle[at++];
    }
  }

  /** vector = L⁻ᵀ·vector */
  private backward(vector: Doubles): void {
    const triangle = this.triangle;
    for (let row = vector.length - 1; row >= 0; row--) {
      const start = rowStart(row);
      const value = vector[row] / triangle[start + row];
      vector[row] = value;
      for (let i = 0; i < row; i++) vector[i] -= triangle[start + i] * value;
    }
  }
}
