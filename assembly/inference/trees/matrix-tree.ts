// Sums over all trees by the matrix-tree theorem. A plain determinant cancels to nothing at scores of ±100, so words
// are eliminated without subtraction: the pivot of word k is the sum d of its weights from the words that remain, and
// each path h → k → m adds w(m, k)·w(k, h)/d to w(m, h). Z is the product of the pivots.
// Leaving the root out of every pivot but the last keeps just the trees with one root.
// The marginals are the derivatives of log Z, taken back through the same steps.

import { Quad } from '../../numeric/simd';
import { Doubles } from '../../numeric/vector';
import { wideExp } from '../../numeric/wide-exp';
import { Arcs, TreeSum } from './arcs';
import { LogMatrixTree } from './log-matrix-tree';

/** Weights only grow, so if their logs start within this of 0, none underflows. Others need log space. */
const RANGE: f64 = 150;

export class MatrixTree extends TreeSum {
  /** w at first, with a factor taken out of each word's. */
  private readonly firstWeights: Arcs = new Arcs();
  /** The row of an eliminated word is divided by its pivot. */
  private readonly weights: Arcs = new Arcs();
  private readonly pivots: Doubles = new Doubles();
  private readonly inLogs: LogMatrixTree = new LogMatrixTree();

  run(scores: Arcs, marginals: Arcs | null): f64 {
    const length = scores.length;
    let logZ = length < 2 ? NaN : this.exponentiate(scores);
    this.pivots.resize(length + 1);
    for (let last = length; last > 1 && isFinite(logZ); last--) logZ += this.eliminate(last);
    const root = isFinite(logZ) ? Math.log(this.weights.get(1, 0)) : NaN;
    if (!(root < 2 * RANGE)) return this.inLogs.run(scores, marginals);
    if (!marginals) return logZ + root;
    // Until the end, `marginals` holds ∂(log Z)/∂w.
    marginals.reset(length, 0);
    marginals.set(1, 0, 1 / this.weights.get(1, 0));
    for (let last = 2; last <= length; last++) this.restore(last, marginals);
    for (let i = 0; i < marginals.values.length; i++) marginals.values[i] *= this.firstWeights.values[i];
    return logZ + root;
  }

  /** Returns the log of the factors taken out, or NaN if a weight is out of range. */
  private exponentiate(scores: Arcs): f64 {
    const length = scores.length;
    const weights = this.firstWeights;
    let logFactor: f64 = 0;
    weights.reset(length, 0);
    for (let word = 1; word <= length; word++) {
      const shift = scores.get(word, word == 1 ? 2 : word - 1);
      for (let head = 0; head <= length; head++) {
        if (head == word) continue;
        const score = scores.get(word, head) - shift;
        if (!(abs(score) < RANGE)) return NaN;
        weights.set(word, head, wideExp(score));
      }
      logFactor += shift;
    }
    this.weights.copy(weights);
    return logFactor;
  }

  /** Returns the log of the pivot. */
  private eliminate(last: i32): f64 {
    const weights = this.weights;
    const gone = weights.at(last, 0);
    const end = (<usize>last) << 3;
    let pivot: f64 = 0;
    for (let at: usize = 8; at < end; at += 8) pivot += load<f64>(gone + at);
    for (let at: usize = 0; at < end; at += 8) store<f64>(gone + at, load<f64>(gone + at) / pivot);
    // A row of odd length runs on into this item.
    store<f64>(gone + end, 0);
    for (let word = 1; word < last; word++)
      MatrixTree.addScaled(weights.at(word, 0), gone, weights.get(word, last), end);
    this.pivots[last] = pivot;
    return Math.log(pivot);
  }

  /** Works out the derivatives by the weights into and out of word `last`, from those of the words before it. */
  private restore(last: i32, slopes: Arcs): void {
    const gone = this.weights.at(last, 0);
    const own = slopes.at(last, 0);
    const end = (<usize>last) << 3;
    let dependents: f64 = 0;
    for (let word = 1; word < last; word++) {
      const row = slopes.at(word, 0);
      const step = this.weights.get(word, last);
      let slope = f64x2.splat(0);
      for (let at: usize = 0; at < end; at += 16)
        slope = f64x2.add(slope, f64x2.mul(v128.load(row + at), v128.load(gone + at)));
      MatrixTree.addScaled(own, row, step, end);
      store<f64>(row + end, Quad.wideSum(slope));
      dependents += step * Quad.wideSum(slope);
    }
    for (let at: usize = 0; at < end; at += 8)
      store<f64>(own + at, max(0, load<f64>(own + at) + (at == 0 ? 0 : 1 - dependents)) / this.pivots[last]);
  }

  @inline
  private static addScaled(target: usize, source: usize, scale: f64, end: usize): void {
    for (let at: usize = 0; at < end; at += 16)
      v128.store(
        target + at,
        f64x2.add(v128.load(target + at), f64x2.mul(f64x2.splat(scale), v128.load(source + at))),
      );
  }
}
